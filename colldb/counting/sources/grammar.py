"""Words that meet in a pattern, or in a dependency relation. The sums run over those alone."""

from collections.abc import Sequence
from dataclasses import replace

from colldb.counting.sources.matched import MatchedPairs
from colldb.query import sequences
from colldb.query.items import Item, Spelling
from colldb.query.view import CorpusView
from colldb.store.steps import Step, Steps, macro, rows_of


class PatternPairs(MatchedPairs):
    def __init__(
        self, steps: Steps, view: CorpusView, is_tagged: bool, items: Sequence[Item], written: str
    ) -> None:
        super().__init__(steps, view, is_tagged)
        self._items = sequences.trimmed(items)
        self.caption = f"{view.caption}; pattern {' '.join(written.split())}{view.limits}"

    def narrow(self, word: Item, collocate: Item) -> None:
        """Let X and Y be these words alone, which the index can find. The sums then lose their
        meaning."""
        words = {"X": word.words, "Y": collocate.words}
        self._items = [replace(i, words=words.get(i.mark, i.words)) for i in self._items]

    def _find(self) -> Step:
        pairs = rows_of(macro("match_pairs", sequences.matches(self.steps, self.view, self._items)))
        # Two positions count once, however many ways they match.
        is_variable = sequences.is_variable(self._items)
        return self.steps.add("cooccurrences", pairs.distinct() if is_variable else pairs)


class RelationPairs(MatchedPairs):
    def __init__(
        self, steps: Steps, view: CorpusView, labels: Sequence[Spelling], written: str
    ) -> None:
        super().__init__(steps, view, view.is_tagged)
        self._labels = labels
        self.caption = f"{view.caption}; heads and their {written} dependents"

    def _find(self) -> Step:
        wanted = macro("matching_labels", [label.like for label in self._labels])
        parsed = self.steps.add("parsed", self.view.annotated, materialized=True)
        return self.steps.add(
            "cooccurrences",
            macro("dependencies", parsed, self.steps.add("relations_wanted", wanted)),
        )
