"""Words that meet in a window."""

from collections.abc import Sequence

from sqlalchemy import union_all

from colldb.counting.sources.base import among, among_both
from colldb.counting.sources.matched import MatchedPairs
from colldb.counting.sources.text import TextPairs
from colldb.counting.window import Window
from colldb.query.items import Item
from colldb.query.view import CorpusView
from colldb.store.steps import Expression, Step, Steps, macro, rows_of


class WindowPairs(TextPairs):
    window: Window

    def __init__(
        self, steps: Steps, view: CorpusView, window: Window, is_weighted: bool = False
    ) -> None:
        super().__init__(steps, view, view.is_tagged)
        self.window, self._is_weighted = window, is_weighted
        self.caption = f"{view.caption}; {window}{view.limits}"
        self._near_edges = view.stream
        self._near_nodes: dict[Step, tuple[Step, Step | None]] = {}

    def focus(self, nodes: Sequence[Item]) -> None:
        """Read in one scan the blocks for some words' rows and those for the margins."""
        view, steps = self.view, self.steps
        if view.within == "document":
            terms = self.members(nodes, are_words=True)
            wanted = view.blocks_holding(steps, terms)
            assert wanted is not None
            edges = rows_of(macro("edge_blocks", view.stream, view.within))
            both = steps.add("wanted_or_edge", union_all(rows_of(wanted), edges))
            self._near_edges = steps.add(
                "read", macro("blocks_around", view.stream, both), materialized=True
            )
            self._near_nodes[terms] = self._near_edges, wanted

    def margins(self) -> Step:
        within = self.view.within
        sums = macro("window_margins", self._near_edges, self.frequencies, within, *self.window)
        return self.steps.add("sums", sums, materialized=True)

    def document_margins(self) -> Step:
        steps, view = self.steps, self.view
        losses = steps.add("losses", macro("edge_losses", view.stream, view.within, *self.window))
        sums = macro("document_window_margins", self.document_frequencies(), losses, self.slots)
        return steps.add("document_sums", sums)

    def weighted_margins(self, margins: Step) -> Step:
        sums = macro("weighted_margins", self.view.stream, margins, self.view.within, *self.window)
        return self.steps.add("weighted_sums", sums)

    def hits(self, nodes: Step) -> Step:
        left, right, _ = self.window
        stream, wanted = self._near_nodes.get(nodes) or (
            self.view.stream,
            self.view.blocks_holding(self.steps, nodes),
        )
        return self.steps.add("hits", macro("node_hits", stream, nodes, wanted, left, right))

    def cooccurrences(self, nodes: Step | None = None) -> Step:
        if nodes is not None:
            return self.steps.add(
                "cooccurrences", macro("node_pairs", self.hits(nodes), *self.window)
            )
        stream = self.view.whole_stream(self.steps)
        return self.steps.add("cooccurrences", macro("window_pairs", stream, *self.window))

    def counts(self, words: Step | None = None, collocates: Step | None = None) -> Step:
        return self._tally(self.cooccurrences(), among_both(words, collocates))

    def rows(self, nodes: Step, collocates: Step | None = None) -> Step:
        return self._tally(self.cooccurrences(nodes), among("collocate_id", collocates))

    def _tally(self, cooccurrences: Step, conditions: list[Expression]) -> Step:
        # The margins do not come from these counts, so unwanted words can go before the grouping.
        wanted = self.steps.where("wanted_cooccurrences", cooccurrences, conditions)
        counter = "weighted_pair_counts" if self._is_weighted else "pair_counts"
        return self.steps.add("tallied", macro(counter, wanted), materialized=None)


class SpanPairs(MatchedPairs):
    """The tokens in the union of one word's windows."""

    convention = "span"

    def __init__(self, windows: WindowPairs, node: Item) -> None:
        super().__init__(windows.steps, windows.view, windows.is_tagged)
        self.window, self.caption = windows.window, windows.caption
        self._windows, self._node = windows, node

    @property
    def is_symmetric(self) -> bool:
        return False

    def _find(self) -> Step:
        met = self._windows.cooccurrences(self.members([self._node], are_words=True))
        return self.steps.add("in_span", macro("span_pairs", met), materialized=None)
