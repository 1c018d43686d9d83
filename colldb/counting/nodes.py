"""A query's hits as a row of a table. With several queries, a row's id is its query's number."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial

import numpy as np
import pyarrow as pa

from colldb.counting.plan import Plan
from colldb.counting.sources.text import TextPairs
from colldb.counting.sources.windows import WindowPairs
from colldb.errors import flag
from colldb.query.batches import Batch, batches
from colldb.query.entries import entries_of
from colldb.query.hits import Hits
from colldb.query.items import Item, parse_word
from colldb.query.parsing import Parsed, parse_query
from colldb.query.plain import token_of
from colldb.query.search import Search, excerpts_for
from colldb.query.tree import Query
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import Clause, sql
from colldb.store.steps import Step, Steps, macro, rows_of
from colldb.store.supplied import Supplied
from colldb.text.stream import Numbers, runs

_PAIRS_AT_ONCE = 1 << 22
_MOST_FOR_NARROWING = 500_000  # pairs, whose collocates are then few of all the words
_TYPES = {"word_id": pa.int32(), "unit_id": pa.int32(), "distance": pa.int32()}
_HOLDINGS = pa.schema(
    {"unit_id": pa.int32(), "segment_id": pa.int64()}
    | dict.fromkeys(("pool", "term_id", "freq"), pa.int32())
)


def parse_nodes(
    executor: SqlExecutor, plan: Plan, texts: Sequence[str], is_cql: bool, what: str = "WORD"
) -> tuple[Plan, list[Parsed]]:
    """With the plan for them, as stored counts have rows for single words alone."""
    if not plan.has_text:
        if is_cql:
            plan.from_text(flag("cql"))
        items = [parse_word(text, what, has_tags=False) for text in texts]
        return plan, [*map(Parsed.of_item, items)]
    view = plan.view(executor, Steps(), strict=plan.stored is None)
    nodes = [parse_query(executor, view, text, is_cql, what, is_node=True) for text in texts]
    if not all(node.item for node in nodes):
        plan = plan.from_text("A phrase")
    return plan, nodes


class NodeRows:
    def __init__(self, source: TextPairs, nodes: Sequence[Parsed]) -> None:
        self._source, self._steps, self._nodes = source, source.steps, nodes
        self.labels = [node.query.text for node in nodes]
        self._words: list[Item] = [n.item for n in nodes if n.item and not n.item.tags]
        queries = [node.query for node in nodes]
        self._are_words = len(nodes) > 1 and all(node.item and node.item.word for node in nodes)
        if self._are_words:  # one search finds them all
            every = Item("", tuple(item.words[0] for item in self._words))
            queries = [Query(token_of(every), "")]
        self._searches = [
            Search(source.executor, source.view, q, source.plan.matching) for q in queries
        ]
        self._slots = source.window.left + source.window.right if source.window else 1
        self._cooccurrences: dict[tuple[str, ...], Step] = {}

    @cached_property
    def _found(self) -> dict[int, tuple[Numbers, Numbers, Numbers]]:
        """By a batch's first address: each hit's query, and its first and last position."""
        for search in self._searches:
            search.look_up()
        found = self._source.executor.each(self._in_batch, self._batches("Searching"))
        return dict(filter(None, found))

    @cached_property
    def _excerpts(self) -> list[Batch] | None:
        window = self._source.window
        return None if window is None else excerpts_for(self._searches, window.reach)

    def _batches(self, doing: str) -> Iterable[Batch]:
        if self._excerpts is not None:
            return self._excerpts
        return batches(self._source.executor, self._source.view, doing=doing)

    def _in_batch(self, batch: Batch) -> tuple[int, tuple[Numbers, Numbers, Numbers]] | None:
        each = [search.in_batch(batch) for search in self._searches]
        if not any(each):
            return None
        if self._are_words:
            numbers, chosen = self._numbered(each[0])
            first = last = each[0].first[chosen]
        else:
            numbers = np.repeat(np.arange(1, len(each) + 1, dtype=np.int32), [*map(len, each)])
            first = np.concatenate([hits.first for hits in each])
            last = np.concatenate([hits.last for hits in each])
        return batch.first_address, (numbers, first, last)

    @cached_property
    def _terms(self) -> tuple[Numbers, Numbers]:
        """The words' ids, ascending, and their numbers."""
        steps = Steps()
        listed = rows_of(entries_of(steps, self._words, self._source.base), "term_id", "pool")
        ids, numbers = self._source.executor.table(steps.finish(listed.order_by(sql("1"))))
        return ids.to_numpy(), numbers.to_numpy()

    def _numbered(self, hits: Hits) -> tuple[Numbers, Numbers]:
        """A word's number for each hit, and which hit that is. A word may be listed twice."""
        ids, numbers = self._terms
        found = hits.batch.values().take(hits.first)
        starts = np.searchsorted(ids, found)
        sizes = np.searchsorted(ids, found, "right") - starts
        return numbers[runs(starts, sizes)], np.repeat(np.arange(len(hits)), sizes)

    def _hits(self) -> Iterator[tuple[Numbers, Hits]]:
        found, size = self._found, _PAIRS_AT_ONCE // self._slots
        for batch in self._batches("Counting"):
            if batch.first_address in found:
                numbers, first, last = found[batch.first_address]
                for at in range(0, len(first), size):
                    part = slice(at, at + size)
                    yield numbers[part], Hits(batch, first[part], last[part], {})

    def _hit_rows(self, *, with_ends: bool = False) -> Iterator[pa.Table]:
        columns = {"word_id": pa.int32(), "unit_id": pa.int32()}
        if with_ends:
            columns |= {"opening": pa.int64(), "closing": pa.int64()}
        schema = pa.schema(columns)
        yield schema.empty_table()
        for numbers, hits in self._hits():
            values = [numbers, hits.batch.unit_ids(hits.first)]
            if with_ends:
                values += [hits.batch.addresses(end) for end in (hits.first, hits.last)]
            yield pa.table(values, schema=schema)

    def _holding_rows(self) -> Iterator[pa.Table]:
        yield _HOLDINGS.empty_table()
        for numbers, hits in self._hits():
            batch, sizes = hits.batch, hits.last - hits.first + 1
            which, tokens = np.repeat(np.arange(len(hits)), sizes), runs(hits.first, sizes)
            opening, _ = batch.bounds(tokens, self._source.view.within)
            values = [
                batch.unit_ids(opening),
                batch.addresses(opening),
                numbers[which],
                batch.values().take(tokens),
                (tokens == hits.first[which]).astype(np.int32),
            ]
            yield pa.table(values, schema=_HOLDINGS)

    @cached_property
    def holdings(self) -> Step:
        """For `SegmentPairs`: a row for each token of a hit."""
        return self._steps.add("hit_holdings", Supplied(self._holding_rows), materialized=None)

    def _pair_rows(
        self, parts: Iterable[tuple[Numbers, Hits]], more: tuple[str, ...] = ()
    ) -> Iterator[pa.Table]:
        source = self._source
        ids = pa.int64() if source.is_tagged else pa.int32()
        columns = {"word_id": pa.int32(), "collocate_id": ids}
        schema = pa.schema(columns | {name: _TYPES.get(name, pa.int64()) for name in more})
        yield schema.empty_table()
        for numbers, hits in parts:
            batch = hits.batch
            for which, positions, distances in source.partners(hits):
                values = [numbers[which], batch.ids(is_tagged=source.is_tagged, at=positions)]
                for name in more:
                    if name == "unit_id":
                        values.append(batch.unit_ids(positions))
                    elif name == "address":
                        values.append(batch.addresses(positions) - distances)
                    else:
                        values.append(distances)
                yield pa.table(values, schema=schema)

    @cached_property
    def _few_pairs(self) -> pa.Table | None:
        if (
            sum(len(first) for _, first, _ in self._found.values()) * self._slots
            > _MOST_FOR_NARROWING
        ):
            return None
        return pa.concat_tables(self._pair_rows(self._hits())).combine_chunks()

    def _in_parts(self) -> Iterable[pa.Table]:
        """Pair counts to add up. Many pairs are counted a part at a time, and never all held."""
        if (few := self._few_pairs) is not None:
            return [few.append_column("f12", pa.array(np.ones(len(few), np.int64)))]
        return self._source.executor.each(self._counted, self._hits())

    def _counted(self, part: tuple[Numbers, Hits]) -> pa.Table:
        steps = Steps()
        if len(self._nodes) == 1 and isinstance(self._source, WindowPairs):  # one key is quicker
            met = steps.add("met", Supplied(partial(self._source.collocates_of, part[1])))
            counts = rows_of(met, sql("1 AS word_id"), "collocate_id", sql("count(*) AS f12"))
            return self._source.executor.table(steps.finish(counts.group_by(sql("collocate_id"))))
        paired = steps.add("paired", Supplied(lambda: self._pair_rows([part])))
        return self._source.executor.table(steps.finish(rows_of(macro("pair_counts", paired))))

    def _printed_counts(self) -> Clause:
        steps = Steps()
        windows = self._windows_in_sql(steps)
        return steps.finish(rows_of(macro("pair_counts", windows)))

    def collocate_ids(self) -> Numbers | None:
        """The terms that pair with a hit, if they are quick to list."""
        if not self._source.pools_add_up or self._few_pairs is None:
            return None
        return np.unique(self._few_pairs["collocate_id"].to_numpy().astype(np.int32))

    def _hits_in_sql(self, steps: Steps) -> Step:
        """A macro finds words. Other hits are listed."""
        if len(self._words) < len(self._nodes):
            return steps.add("hits", Supplied(lambda: self._hit_rows(with_ends=True)))
        view = self._source.plan.view(self._source.executor, steps)
        members = entries_of(steps, self._words, view.base)
        return steps.add("hits", macro("word_hits", view.stream, members, view.layer))

    def _printed_hits(self) -> Clause:
        steps = Steps()
        return steps.finish(rows_of(self._hits_in_sql(steps), "word_id", "unit_id"))

    def _printed_windows(self) -> Clause:
        steps = Steps()
        return steps.finish(rows_of(self._windows_in_sql(steps)))

    def _windows_in_sql(self, steps: Steps) -> Step:
        source = self._source
        assert source.window is not None
        stream = source.plan.view(source.executor, steps).tagged(steps, source.is_tagged).stream
        windows = macro("hit_windows", stream, self._hits_in_sql(steps), *source.window)
        return steps.add("windows", windows)

    @cached_property
    def hits(self) -> Step:
        """`word_id, unit_id` for each hit."""
        return self._steps.add("hits", Supplied(self._hit_rows, self._printed_hits))

    def cooccurrences(self, *more: str) -> Step:
        """`word_id, collocate_id` for each, and any of `unit_id, distance, address`."""
        source, is_span = self._source, self._source.convention == "span"
        if is_span:
            more = "unit_id", "distance", "address"
        if more not in self._cooccurrences:
            in_sql = self._printed_windows if source.window else None
            supplied = Supplied(lambda: self._pair_rows(self._hits(), more), in_sql)
            step = self._steps.add("paired", supplied)
            if is_span:
                step = self._steps.add("in_span", macro("span_pairs", step), materialized=None)
            self._cooccurrences[more] = step
        return self._cooccurrences[more]

    @cached_property
    def counts(self) -> Step:
        source = self._source
        if source.plan.smoothing.by_distance:
            tallied = macro("weighted_pair_counts", self.cooccurrences("distance"))
        elif source.convention == "span":
            tallied = macro("pair_counts", self.cooccurrences())
        else:
            in_sql = self._printed_counts if source.window else None
            tallied = macro(
                "added_counts", self._steps.add("paired", Supplied(self._in_parts, in_sql))
            )
        return self._steps.add("tallied", tallied, materialized=True)
