"""Words that meet in a window."""

from collections.abc import Sequence

from sqlalchemy import union_all

from colldb.analysis.items import Item
from colldb.analysis.samples.base import among, among_both
from colldb.analysis.samples.matched import MatchedSample
from colldb.analysis.samples.text import PairSample
from colldb.analysis.scope import Text
from colldb.analysis.steps import Expression, Step, Steps, macro, rows_of
from colldb.analysis.window import Window


class WindowSample(PairSample):
    window: Window

    def __init__(self, steps: Steps, text: Text, window: Window, is_weighted: bool = False) -> None:
        super().__init__(steps, text, text.is_tagged)
        self.window, self._is_weighted = window, is_weighted
        self.caption = f"{text.caption}; {window}{text.limits}"
        self._near_edges = text.stream
        self._near_nodes: dict[Step, tuple[Step, Step | None]] = {}

    def focus(self, nodes: Sequence[Item]) -> None:
        """Read in one scan the blocks for some words' rows and those for the margins."""
        text, steps = self.text, self.steps
        if text.within == "document":
            terms = self.members(nodes, are_words=True)
            wanted = text.blocks_holding(steps, terms)
            assert wanted is not None
            edges = rows_of(macro("edge_blocks", text.stream, text.within))
            both = steps.add("wanted_or_edge", union_all(rows_of(wanted), edges))
            self._near_edges = steps.add(
                "read", macro("blocks_around", text.stream, both), keep=True
            )
            self._near_nodes[terms] = self._near_edges, wanted

    def margins(self) -> Step:
        within = self.text.within
        sums = macro("window_margins", self._near_edges, self.frequencies, within, *self.window)
        return self.steps.add("sums", sums, keep=True)

    def document_margins(self) -> Step:
        steps, text = self.steps, self.text
        losses = steps.add("losses", macro("edge_losses", text.stream, text.within, *self.window))
        sums = macro("document_window_margins", self.document_frequencies(), losses, self.slots)
        return steps.add("document_sums", sums)

    def weighted_margins(self, margins: Step) -> Step:
        sums = macro("weighted_margins", self.text.stream, margins, self.text.within, *self.window)
        return self.steps.add("weighted_sums", sums)

    def hits(self, nodes: Step) -> Step:
        left, right, _ = self.window
        stream, wanted = self._near_nodes.get(nodes) or (
            self.text.stream,
            self.text.blocks_holding(self.steps, nodes),
        )
        return self.steps.add("hits", macro("node_hits", stream, nodes, wanted, left, right))

    def meetings(self, nodes: Step | None = None) -> Step:
        if nodes is not None:
            return self.steps.add("meetings", macro("node_pairs", self.hits(nodes), *self.window))
        stream = self.text.whole_stream(self.steps)
        return self.steps.add("meetings", macro("window_pairs", stream, *self.window))

    def counts(self, words: Step | None = None, collocates: Step | None = None) -> Step:
        return self._tally(self.meetings(), among_both(words, collocates))

    def rows(self, nodes: Step, collocates: Step | None = None) -> Step:
        return self._tally(self.meetings(nodes), among("collocate_id", collocates))

    def _tally(self, meetings: Step, conditions: list[Expression]) -> Step:
        # The margins do not come from these counts, so unwanted words can go before the grouping.
        wanted = self.steps.where("wanted_meetings", meetings, conditions)
        counter = "weighted_pair_counts" if self._is_weighted else "pair_counts"
        return self.steps.add("tallied", macro(counter, wanted), keep=None)


class SpanSample(MatchedSample):
    """The tokens in the union of one word's windows."""

    convention = "span"

    def __init__(self, windows: WindowSample, node: Item) -> None:
        super().__init__(windows.steps, windows.text, windows.is_tagged)
        self.window, self.caption = windows.window, windows.caption
        self._windows, self._node = windows, node

    @property
    def is_symmetric(self) -> bool:
        return False

    def _find(self) -> Step:
        met = self._windows.meetings(self.members([self._node], are_words=True))
        return self.steps.add("in_span", macro("span_pairs", met), keep=None)
