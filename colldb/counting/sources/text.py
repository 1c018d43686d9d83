"""What the sources that are counted from running text have in common."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import and_, or_, true

from colldb.counting.sources.base import PairSource
from colldb.ingest.text.stream import Numbers
from colldb.query.hits import Hits
from colldb.query.items import Item, Spelling
from colldb.query.segments import Segment
from colldb.query.terms import has_tag, terms_of
from colldb.query.view import CorpusView, SqlExecutor
from colldb.store.steps import Expression, Step, Steps, call, column, macro, rows_of, sql


class Partners(NamedTuple):
    """Tokens that pair with some hits."""

    hits: Numbers  # for each, the index of its hit
    positions: Numbers
    distances: Numbers  # negative from the hit's first token, or positive from its last


class TextSource(PairSource):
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
            words = terms_of(self.steps, items, self.view.collocate_layer)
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
        """`document_id, word_id, collocate_id` for each co-occurrence, or for some words. Those
        of some words come in both orders."""

    @abstractmethod
    def partners(self, hits: Hits) -> Iterator[Partners]:
        """The tokens that pair with some hits of one segment, in one part or more."""

    def partners_where(self, hits: Hits, is_wanted: Numbers) -> Iterator[Partners]:
        """Like `partners`, but it may leave out the tokens of the segment that are not wanted, and
        each part's hits come before the next part's."""
        return self.partners(hits)

    @abstractmethod
    def document_margins(self) -> Step:
        """`document_id` and each document's part of the margins."""

    def document_ids(self, segment: Segment, positions: Numbers) -> Numbers:
        """For some tokens, the `document_id` that the view's stream gives them."""
        if self.plan.stretches:
            return self.plan.stretches.holding(segment, positions)
        return segment.document_ids(positions)

    def document_frequencies(self) -> Step:
        whole = self.view.whole_stream(self.steps)
        return self.steps.add("document_freqs", macro("document_frequencies", whole))


def tagged_members(
    steps: Steps, view: CorpusView, items: Sequence[Item], tagged: Step | None
) -> Step:
    """Like `terms_of`, but among the `tagged` ids, if there is a step of them."""
    words = terms_of(steps, items, view.base)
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
