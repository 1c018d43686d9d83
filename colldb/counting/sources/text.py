"""What the sources that are counted from running text have in common."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from colldb.counting.sources.base import Axis, PairSource, among, among_both
from colldb.query.entries import entries_of, has_tag
from colldb.query.hits import Hits
from colldb.query.items import Item, Spelling
from colldb.query.view import CorpusView
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import Expression, and_, column, or_, sql, true
from colldb.store.steps import Step, Steps, call, macro, rows_of
from colldb.text.stream import Numbers


class Partners(NamedTuple):
    """Tokens that pair with some hits."""

    hits: Numbers  # for each, the index of its hit
    positions: Numbers
    distances: Numbers  # negative from the hit's first token, or positive from its last


class TextSource(PairSource):
    view: CorpusView

    def __init__(self, executor: SqlExecutor, steps: Steps, view: CorpusView) -> None:
        super().__init__(steps)
        self.executor, self.view, self.is_tagged = executor, view, view.is_tagged
        self.layer, self.base = view.layer, view.base
        self._members: dict[tuple[Item, ...], Step] = {}

    @cached_property
    def frequencies(self) -> Step:
        return self.view.frequencies(self.steps, by_tag=self.is_tagged)

    def members(self, items: Sequence[Item], *, are_words: bool) -> Step:
        if self.view.collocate_layer and not are_words:
            words = entries_of(self.steps, items, self.view.collocate_layer)
            is_member = call("tag_of", sql("t.term_id")) == sql("w.term_id")
            joined = self.frequencies.alias("t").join(words.alias("w"), is_member)
            members = rows_of(joined, "pool", "label", sql("t.term_id"))
            return self.steps.add("other_members", members, materialized=True)
        if (key := tuple(items)) not in self._members:
            tagged = self.frequencies if self.is_tagged else None
            self._members[key] = tagged_members(self.steps, self.view, items, tagged)
        return self._members[key]


class TextPairs(TextSource):
    """Tokens that meet."""

    @abstractmethod
    def cooccurrences(self, nodes: Step | None = None) -> Step:
        """`unit_id, word_id, collocate_id` for each co-occurrence, or for some words. Those
        of some words come in both orders."""

    @abstractmethod
    def partners(self, hits: Hits) -> Iterator[Partners]:
        """The tokens that pair with some hits of one segment, in one part or more."""

    def partners_where(self, hits: Hits, is_wanted: Numbers) -> Iterator[Partners]:
        """Like `partners`, but it may leave out the tokens of the segment that are not wanted, and
        each part's hits come before the next part's."""
        return self.partners(hits)

    @property
    def offsets(self) -> list[int] | None:
        """The distances at which a partner may stand, if they are known beforehand."""
        return None

    def unit_frequencies(self) -> Step:
        whole = self.view.whole_stream(self.steps)
        return self.steps.add("unit_freqs", macro("unit_frequencies", whole))

    @abstractmethod
    def unit_margins(self) -> Step:
        """`unit_id`, and each unit's part of the margins."""

    @cached_property
    def _unit_marginals(self) -> Step:
        sums = self.unit_margins()
        chosen = macro("conventional_margins", sums, convention=self.convention, slots=self.slots)
        kept = rows_of(chosen, "unit_id", "term_id", "freq", "f1", "f2")
        return self.steps.add("unit_marginals", kept, materialized=None)

    def unit_marginals(self, axis: Axis) -> Step:
        """`unit_id, term_id, freq, f1, f2` for some rows or columns."""
        steps = self.steps
        if axis.nodes:
            counts = steps.add("by_unit", macro("unit_counts", axis.nodes.cooccurrences("unit_id")))
            return steps.add("node_sums", self.node_margins(axis.nodes, counts))
        if axis.terms is None or not axis.is_pooled:
            return steps.where("wanted_sums", self._unit_marginals, among("term_id", axis.terms))
        joined = self._unit_marginals.alias("m").join(
            axis.terms.alias("o"), sql("m.term_id = o.term_id")
        )
        sums = (sql(f"sum(m.{name})::BIGINT AS {name}") for name in ("freq", "f1", "f2"))
        pooled = rows_of(joined, "unit_id", sql("pool AS term_id"), *sums)
        return steps.add("pooled_sums", pooled.group_by(sql("1, 2")))

    def unit_totals(self) -> Step:
        """`unit_id, n`."""
        totals = rows_of(self._unit_marginals, "unit_id", sql("sum(f2)::BIGINT AS n"))
        return self.steps.add("totals", totals.group_by(column("unit_id")))

    def unit_counts(self, rows: Axis, columns: Axis, pairs: Step | None = None) -> Step:
        """`between` by `unit_id`. Those that are not among some `pairs` may be left out."""
        steps, wanted = self.steps, among_both(rows.terms, columns.terms)
        if rows.is_named:
            met = (
                rows.nodes.cooccurrences("unit_id")
                if rows.nodes
                else self.cooccurrences(rows.terms)
            )
            return steps.where("wanted", steps.add("by_unit", macro("unit_counts", met)), wanted)
        met = self.cooccurrences()
        if not self.is_symmetric:
            return steps.add("by_unit", macro("unit_counts", steps.where("wanted", met, wanted)))
        if pairs is not None and not self.is_tagged:  # they may come in the other order
            ids = rows_of(pairs, sql("unnest([word_id, collocate_id])").label("term_id"))
            either = steps.add("either", ids)
            met = steps.where("wanted_cooccurrences", met, among_both(either, either))
        counts = self.in_both_orders(steps.add("by_unit", macro("unit_counts", met)))
        return steps.where("wanted", counts, wanted)


def tagged_members(
    steps: Steps, view: CorpusView, items: Sequence[Item], tagged: Step | None
) -> Step:
    """Like `entries_of`, but among the `tagged` ids, if there is a step of them."""
    words = entries_of(steps, items, view.base)
    if tagged is None:
        return words
    joined = tagged.alias("t").join(
        words.alias("w"), call("word_of", sql("t.term_id")) == sql("w.term_id")
    )
    pools_by_tags: dict[tuple[Spelling, ...], list[Expression]] = {}
    for pool, item in enumerate(items, 1):
        pools_by_tags.setdefault(item.tags, []).append(sql(f"{pool}"))
    fitting = (
        and_(column("pool").in_(pools), has_tag(tags, sql("t.term_id")) if tags else true())
        for tags, pools in pools_by_tags.items()
    )
    members = rows_of(joined, "pool", "label", sql("t.term_id")).where(or_(*fitting))
    return steps.add("tagged_members", members, materialized=True)
