"""The two lists of n-grams that `keywords --length` sets against each other."""

from colldb.counting.ngrams import Sequences, Shape
from colldb.counting.sampling import Sample
from colldb.errors import flag
from colldb.options import Keywords, Pairing, Scope, refuse
from colldb.query.spans import Spans
from colldb.query.view import CorpusView
from colldb.reports.choosing import stop_words
from colldb.reports.ngrams import unstopped
from colldb.reports.sides import Side
from colldb.store.database import Database
from colldb.store.expressions import Expression, column, sql
from colldb.store.queries import select, union_all
from colldb.store.steps import STAR, Step, Steps, macro, rows_of


class KeyNgrams:
    def __init__(self, options: Keywords, counts_candidates: bool) -> None:
        for_pairs = options.given(Pairing).keys() - options.given(Scope).keys() - {"within"}
        refuse(
            for_pairs | ({"pairs"} if options.pairs else set()),
            lambda name: (
                f"{name} is for pairs, and {flag('length')} for n-grams. Give one of them."
            ),
        )
        self._options, self._shape = options, Shape.parse(options.length)
        self._stopped = stop_words(options)
        # Otherwise only those of the first side that pass the filters are needed.
        self._needs_all = counts_candidates or options.min_freq == 0 or options.both_sides
        self._first: tuple[Steps, Step] | None = None

    def _view(self, database: Database, steps: Steps, spans: Spans) -> CorpusView:
        return CorpusView.of(database, steps, spans, self._options.within or "phrase")

    def by_unit(self, steps: Steps, sample: Sample, least: int) -> tuple[Step, Step]:
        """`unit_id, word, collocate, freq` of the n-grams that are seen `least` times and not
        stopped, and `unit_id, size`."""
        view = self._view(sample.database, steps, sample.spans)
        sequences = Sequences(steps, view, self._shape)
        counted = unstopped(steps, sequences.counted(least), self._stopped, materialized=False)
        names = steps.add(
            "names", rows_of(sequences.named(counted), "ids", "ngram"), materialized=True
        )
        named = sequences.by_unit(names).alias("d").join(names.alias("n"), sql("d.ids = n.ids"))
        rows = rows_of(named, sql("unit_id, ngram AS word, '' AS collocate, freq"))
        sized = rows_of(sample.spans.units().subquery(), "unit_id", sql("tokens AS size"))
        return steps.add("listed", rows), steps.add("sizes", sized)

    def listed(self, steps: Steps, side: Side) -> tuple[Step, Step, str]:
        """`word, collocate, freq, docs` of one side, its `size` in tokens, and what the items are."""
        view = self._view(side.database, steps, side.spans)
        sequences = Sequences(steps, view, self._shape)
        counted = self._counted(steps, sequences)
        if self._stopped and self._needs_all:
            counted = steps.add("flagged", macro("with_stopped_edges", counted, self._stopped))
        rows = rows_of(sequences.named(counted), STAR, sql("ngram AS word, '' AS collocate"))
        size = select(sql(f"{view.spans.tokens:d}::BIGINT AS size"))
        return steps.add("listed", rows), steps.add("size", size), f"{self._shape}{view.limits}"

    def _counted(self, steps: Steps, sequences: Sequences) -> Step:
        if self._needs_all:
            return sequences.counted()
        if self._first and self._first[0] is steps:  # one database, and so the same ids
            return sequences.counted(among=self._first[1])
        counted = sequences.counted(1 if self._first else self._options.min_freq)
        self._first = steps, unstopped(steps, counted, self._stopped)
        return self._first[1]

    def not_stopped(self, *lists: Step) -> list[Expression]:
        """For lists that kept the stopped n-grams, which count among the candidates."""
        if not (self._stopped and self._needs_all):
            return []
        stopped = (rows_of(listed, "word").where(column("is_stopped")) for listed in lists)
        return [column("word").not_in(union_all(*stopped))]
