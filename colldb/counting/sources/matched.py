"""Sources whose sums run over their own co-occurrences alone."""

from abc import abstractmethod
from functools import cached_property

from colldb.counting.sources.base import among, among_both
from colldb.counting.sources.text import TextPairs
from colldb.store.steps import Step, call, column, macro, rows_of


class MatchedPairs(TextPairs):
    @abstractmethod
    def _find(self) -> Step: ...

    @cached_property
    def _cooccurrences(self) -> Step:
        found = self._find()
        if self.is_tagged or not self.view.is_tagged:
            return found
        words = (call("word_of", column(name)).label(name) for name in ("word_id", "collocate_id"))
        return self.steps.add(
            "untagged", rows_of(found, "document_id", "address", "distance", *words)
        )

    @cached_property
    def _counts(self) -> Step:
        return self.steps.add(
            "tallied", macro("pair_counts", self._cooccurrences), materialized=True
        )

    def cooccurrences(self, nodes: Step | None = None) -> Step:
        return self.steps.where("node_cooccurrences", self._cooccurrences, among("word_id", nodes))

    def margins(self) -> Step:
        sums = macro("counted_margins", self._counts, self.frequencies)
        return self.steps.add("sums", sums, materialized=True)

    def counts(self, words: Step | None = None, collocates: Step | None = None) -> Step:
        return self.steps.where("wanted", self._counts, among_both(words, collocates))

    def document_margins(self) -> Step:
        sums = macro("document_counted_margins", self.document_frequencies(), self._cooccurrences)
        return self.steps.add("document_sums", sums)
