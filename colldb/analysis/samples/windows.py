"""Words that meet in a window."""

from colldb.analysis.samples.base import Sample, among, among_both
from colldb.analysis.scope import Reader, text_of
from colldb.analysis.steps import Expression, Step, Steps, macro
from colldb.analysis.window import Window, window_of
from colldb.options import Counting


class WindowSample(Sample):
    window: Window

    def __init__(
        self,
        reader: Reader,
        steps: Steps,
        options: Counting,
        default: Window,
        strict: bool,
        is_weighted: bool = False,
    ) -> None:
        super().__init__(steps)
        self.window = window_of(options, default)
        self.text = text_of(reader, steps, options, options.within, strict=strict)
        self.layer = self.text.layer
        self.convention = options.convention or "matrix"
        self._is_weighted = is_weighted
        within = "" if self.text.within == "document" else f" within a {self.text.within}"
        self.caption = f"{self.text.caption}; {self.window}{within}"

    def margins(self) -> Step:
        text, frequencies = self.text, self.text.frequencies(self.steps)
        sums = macro("window_margins", text.stream, frequencies, text.within, *self.window)
        return self.steps.add("sums", sums, keep=True)

    def weighted_margins(self, margins: Step) -> Step:
        sums = macro("weighted_margins", self.text.stream, margins, self.text.within, *self.window)
        return self.steps.add("weighted_sums", sums)

    def counts(self, words: Step | None = None, collocates: Step | None = None) -> Step:
        met = macro("window_pairs", self.text.whole_stream(self.steps), *self.window)
        return self._tally(self.steps.add("meetings", met), among_both(words, collocates))

    def rows(self, nodes: Step, collocates: Step | None = None) -> Step:
        left, right, _ = self.window
        hits = self.steps.add("hits", macro("node_hits", self.text.stream, nodes, left, right))
        met = self.steps.add("meetings", macro("node_pairs", hits, *self.window))
        return self._tally(met, among("collocate_id", collocates))

    def _tally(self, meetings: Step, conditions: list[Expression]) -> Step:
        # The margins do not come from these counts, so unwanted words can go before the grouping.
        wanted = self.steps.where("wanted_meetings", meetings, conditions)
        counter = "weighted_pair_counts" if self._is_weighted else "pair_counts"
        return self.steps.add("tallied", macro(counter, wanted), keep=None)
