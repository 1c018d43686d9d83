"""Samples whose sums run over their own meetings alone."""

from abc import abstractmethod
from functools import cached_property

from colldb.analysis.samples.base import among, among_both
from colldb.analysis.samples.text import PairSample
from colldb.analysis.steps import Step, call, column, macro, rows_of


class MatchedSample(PairSample):
    @abstractmethod
    def _find(self) -> Step: ...

    @cached_property
    def _meetings(self) -> Step:
        found = self._find()
        if self.is_tagged or not self.text.is_tagged:
            return found
        words = (call("word_of", column(name)).label(name) for name in ("word_id", "collocate_id"))
        return self.steps.add(
            "untagged", rows_of(found, "document_id", "address", "distance", *words)
        )

    @cached_property
    def _counts(self) -> Step:
        return self.steps.add("tallied", macro("pair_counts", self._meetings), keep=True)

    def meetings(self, nodes: Step | None = None) -> Step:
        return self.steps.where("node_meetings", self._meetings, among("word_id", nodes))

    def margins(self) -> Step:
        sums = macro("counted_margins", self._counts, self.frequencies)
        return self.steps.add("sums", sums, keep=True)

    def counts(self, words: Step | None = None, collocates: Step | None = None) -> Step:
        return self.steps.where("wanted", self._counts, among_both(words, collocates))

    def document_margins(self) -> Step:
        sums = macro("document_counted_margins", self.document_frequencies(), self._meetings)
        return self.steps.add("document_sums", sums)
