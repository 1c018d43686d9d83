"""Words that meet in a pattern, or in a dependency relation. The sums run over those alone."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from colldb.analysis import sequences
from colldb.analysis.items import Item, Spelling
from colldb.analysis.samples.base import among, among_both
from colldb.analysis.samples.text import PairSample
from colldb.analysis.scope import Text
from colldb.analysis.steps import Step, Steps, call, column, macro, rows_of


class _Matched(PairSample):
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


class PatternSample(_Matched):
    def __init__(
        self, steps: Steps, text: Text, is_tagged: bool, items: Sequence[Item], written: str
    ) -> None:
        super().__init__(steps, text, is_tagged)
        self._items = sequences.trimmed(items)
        self.caption = f"{text.caption}; pattern {' '.join(written.split())}{text.limits}"

    def narrow(self, word: Item, collocate: Item) -> None:
        """Let X and Y be these words alone, which the index can find. The sums then lose their
        meaning."""
        words = {"X": word.words, "Y": collocate.words}
        self._items = [replace(i, words=words.get(i.mark, i.words)) for i in self._items]

    def _find(self) -> Step:
        pairs = rows_of(macro("match_pairs", sequences.matches(self.steps, self.text, self._items)))
        # Two positions count once, however many ways they match.
        is_variable = sequences.is_variable(self._items)
        return self.steps.add("meetings", pairs.distinct() if is_variable else pairs)


class RelationSample(_Matched):
    def __init__(self, steps: Steps, text: Text, labels: Sequence[Spelling], written: str) -> None:
        super().__init__(steps, text, text.is_tagged)
        self._labels = labels
        self.caption = f"{text.caption}; heads and their {written} dependents"

    def _find(self) -> Step:
        wanted = macro("matching_labels", [label.like for label in self._labels])
        parsed = self.steps.add("parsed", self.text.annotated, keep=True)
        return self.steps.add(
            "meetings", macro("dependencies", parsed, self.steps.add("relations_wanted", wanted))
        )
