"""Filters on words. They choose rows, and never change a score."""

from collections.abc import Sequence
from dataclasses import dataclass

from colldb.query.items import Item
from colldb.store.expressions import Expression, column
from colldb.store.steps import macro, rows_of


@dataclass(frozen=True)
class WordFilter:
    stop_words: Sequence[str] = ()
    least_freq: int | None = None
    most_freq: int | None = None
    kinds: Sequence[Item] = ()  # the collocates' parts of speech

    def not_stopped(self) -> list[Expression]:
        """Conditions on `term_id`."""
        if not self.stop_words:
            return []
        return [column("term_id").not_in(rows_of(macro("listed_terms", self.stop_words)))]

    def within_frequencies(self, freq: Expression) -> list[Expression]:
        least, most = self.least_freq, self.most_freq
        return [*([freq >= least] if least else []), *([] if most is None else [freq <= most])]
