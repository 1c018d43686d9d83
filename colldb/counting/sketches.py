"""A sketch's counts. Each relation is a table of its own, and each node a row in all of them."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np
import pyarrow as pa

from colldb.counting.plan import USUAL_ALPHA
from colldb.counting.sources.matched import partners_among
from colldb.query.batches import Batch, batches
from colldb.query.entries import has_tag
from colldb.query.grammar import SketchGrammar
from colldb.query.hits import Hits
from colldb.query.items import Item
from colldb.query.matcher import Matches
from colldb.query.relations import RelationSearch
from colldb.query.search import Search
from colldb.query.view import CorpusView
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import column, true
from colldb.store.queries import FromClause
from colldb.store.steps import STAR, Step, Steps, macro, rows_of
from colldb.store.supplied import Supplied
from colldb.text.stream import Numbers

# A relation is told by its number in the grammar, and by its link's term or 0.
_PAIRS = {"relation_id": pa.int32(), "link_id": pa.int32(), "collocate_id": pa.int64()}
_OF_NODES = pa.schema(_PAIRS | {"pool": pa.int32(), "document_id": pa.int32()})
_TALLIES = pa.schema(_PAIRS | {"tokens": pa.int64()})
_HITS = pa.schema({"pool": pa.int32(), "freq": pa.int64()})


class SketchCounts:
    """The whole text is counted in queries of its own. So a sketch's query is given only the
    numbers of its rows, and stays short where it is printed."""

    def __init__(
        self,
        executor: SqlExecutor,
        view: CorpusView,
        grammar: SketchGrammar,
        nodes: Sequence[Search],
        kinds: Sequence[Item],
        min_freq: int,
        describe: Callable[[Hits], pa.Table],
    ) -> None:
        """A node's `pool` is its place in the list, from 1. `kinds` are the collocates' parts of
        speech. A collocate has cells if it reaches `min_freq` with one of the nodes. `describe` gives a
        row for each hit, from which to choose examples."""
        self._executor, self._view, self._grammar = executor, view, grammar
        self._nodes, self._kinds, self._min_freq = nodes, kinds, min_freq
        self._describe = describe
        self._search = RelationSearch(executor, view, grammar, grammar.relations)
        numbered = enumerate(grammar.relations, 1)
        self._dense = [number for number, name in numbered if grammar.is_dense(name) and not kinds]

    def has_hits(self, pool: int) -> bool:
        return pool in self._counted[0]["pool"].to_pylist()

    def pools(self, steps: Steps) -> Step:
        """`pool, label, freq` for each node that has hits."""
        hits = steps.add("hits", Supplied(lambda: [self._counted[0]]))
        labels = [node.query.text for node in self._nodes]
        return steps.add("pools", macro("pool_frequencies", hits, labels), materialized=True)

    def cells(self, steps: Steps, pools: Step) -> Step:
        """The contingency relation, with `relation`, `pool` and the key `cell`."""
        numbers = steps.add("numbers", Supplied(lambda: [self._counted[1]]))
        frequencies = self._view.frequencies(steps)
        cells = macro("sketch_cells", numbers, self._grammar.relations, pools, frequencies)
        return steps.add("all_cells", cells)

    def candidates(self, steps: Steps, lines: pa.Table) -> FromClause:
        """The pairs of tokens that some `lines` count, each described as its hit is. `lines` has
        `line` and the parts of `cell`."""
        met = self._marked(steps, Supplied(lambda: self._counted[2]))
        return macro("sketch_candidates", met, steps.add("shown", Supplied(lambda: [lines])))

    @cached_property
    def _counted(self) -> tuple[pa.Table, pa.Table, list[pa.Table]]:
        """The nodes' hits in each batch, the numbers of the cells, and the pairs."""
        hit_counts, met, tallies = [], [], [_TALLIES.empty_table()]
        for batch in batches(self._executor, self._view):
            relations = self._search.in_batch(batch)
            for pool, node in enumerate(self._nodes, 1):
                if hits := node.in_batch(batch):
                    hit_counts.append({"pool": pool, "freq": len(hits)})
                    about = self._describe(hits)
                    met += [self._met(pool, hits, about, *each) for each in enumerate(relations, 1)]
            text = self._view.spans, batch.first_address
            key = "relation tallies", self._grammar, bool(self._kinds), *text
            tally = partial(self._tallied, batch, relations)
            tallies.append(self._executor.remembered(key, tally))
        pairs = [_OF_NODES.empty_table(), *(part.select(_OF_NODES.names) for part in met)]
        return pa.Table.from_pylist(hit_counts, _HITS), self._numbers(pairs, tallies), met

    def _met(self, pool: int, hits: Hits, about: pa.Table, number: int, pairs: Matches) -> pa.Table:
        """A node's pairs in one relation."""
        batch = hits.batch
        chosen, (which, positions, _) = partners_among(hits, pairs["X"], pairs["Y"])
        values = [
            np.full(len(which), number),
            pairs["link"][chosen] if "link" in pairs else np.zeros_like(which),
            batch.ids(is_tagged=bool(self._kinds), at=positions),
            np.full(len(which), pool),
            batch.document_ids(positions),
        ]
        met = pa.table(values, schema=_OF_NODES).append_column(
            "collocate_address", pa.array(batch.addresses(positions), pa.int64())
        )
        for name, described in zip(about.column_names, about.take(which).columns, strict=True):
            if name not in _OF_NODES.names:
                met = met.append_column(name, described)
        return met

    def _tallied(self, batch: Batch, relations: list[Matches]) -> pa.Table:
        """What the macro `column_parts` needs of one batch."""
        parts = []
        for number, pairs in enumerate(relations, 1):
            tokens = _other_tokens(batch, pairs["Y"]) if number in self._dense else pairs["Y"]
            ids = batch.ids(is_tagged=bool(self._kinds), at=tokens)
            links = pairs["link"] if "link" in pairs else np.zeros(len(ids), np.int32)
            parts.append(pa.table([np.full(len(ids), number, np.int8), links, ids], list(_PAIRS)))
        steps = Steps()
        sums = macro("relation_tallies", steps.add("related", Supplied(lambda: parts)))
        return self._executor.table(steps.finish(rows_of(sums))).cast(_TALLIES)

    def _numbers(self, met: list[pa.Table], tallies: list[pa.Table]) -> pa.Table:
        steps, view = Steps(), self._view
        view = CorpusView.unchecked(steps, view.spans, view.base, view.within)
        tallied = steps.add("tallies", Supplied(lambda: tallies))
        parts = macro("column_parts", tallied, self._dense, view.frequencies(steps))
        marked = [self._marked(steps, rows) for rows in (Supplied(lambda: met), parts)]
        numbers = rows_of(macro("sketch_numbers", *marked, USUAL_ALPHA, self._min_freq))
        return self._executor.table(steps.finish(numbers))

    def _marked(self, steps: Steps, rows: FromClause) -> Step:
        is_wanted = has_tag(self._kinds[0].tags, column("collocate_id")) if self._kinds else true()
        return steps.add("marked", rows_of(rows, STAR, is_wanted.label("wanted")))


def _other_tokens(batch: Batch, positions: Numbers) -> Numbers:
    """The positions in the subcorpus that are not among these."""
    is_other = batch.in_spans()
    is_other[positions] = False
    return np.flatnonzero(is_other)
