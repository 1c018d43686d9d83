"""`ngrams`: sequences of words, or frames with an open slot, by frequency or by any measure."""

import re
from collections.abc import Iterator
from functools import partial

import pyarrow as pa

from colldb.counting.ngrams import Sequences, Shape
from colldb.counting.scoring import Scores, limited
from colldb.errors import UsageError, flag
from colldb.options import Candidates, Ngrams
from colldb.query.parsing import parse_query
from colldb.query.search import Search
from colldb.query.view import CorpusView
from colldb.reports.choosing import scores_of, stop_words
from colldb.reports.emptiness import Causes
from colldb.reports.hints import other_forms
from colldb.reports.planning import view_of
from colldb.results import Result
from colldb.store.database import Database
from colldb.store.expressions import column, func, sql
from colldb.store.queries import Query
from colldb.store.steps import STAR, Step, Steps, macro, rows_of

_COUNTS = ("ngram", "length", "freq", "per_million", "docs")
_OF_FRAMES = ("variants", "fillers")
_FREQ = re.compile(r"(^|,)\s*freq\s*(?=,|$)", re.IGNORECASE)
SAMPLE_TOKENS = 200_000


def ngram_scores(database: Database, options: Ngrams) -> Scores:
    """To the measures, `freq` is `f12`."""
    by = options.by if isinstance(options.by, str) else ",".join(map(str, options.by))
    asked = Candidates.pick(options.given())
    asked["by"] = _FREQ.sub(r"\1f12", by)
    scores = scores_of(database, Candidates(**asked))
    if taken := set(scores.shown) & {*_COUNTS, *_OF_FRAMES, "ids", "scored_ids", "cut"}:
        raise UsageError(f"The name {min(taken)} is taken. Call your measure something else.")
    return scores


def unstopped(steps: Steps, counted: Step, stopped: list[str], materialized: bool = True) -> Step:
    kept = macro("unstopped_ngrams", counted, stopped)
    return steps.add("unstopped", kept, materialized=materialized) if stopped else counted


class _Listing:
    def __init__(self, database: Database, options: Ngrams) -> None:
        self._database, self._options = database, options
        self.shape = Shape.parse(options.length, options.open_slots)
        self.view = view_of(database, Steps(), options, options.within)
        self.scores = ngram_scores(database, options)
        if self.shape.longest == 1 and self.scores.shown:
            raise UsageError(
                f"One word cannot be split, and so has no score. Try {flag('length', 2)}."
            )
        self._stopped = stop_words(options)
        self.parsed = self.search = None
        if options.containing is not None:
            self.parsed = parse_query(database, self.view, options.containing, options.cql)
            self.search = Search(database, self.view, self.parsed.query, options.matching)

    def _counted(
        self, steps: Steps, min_freq: int, one_block_in: int = 1
    ) -> tuple[Sequences, Step]:
        options = self._options
        view = CorpusView.of(self._database, steps, self.view.spans, self.view.within)
        sequences = Sequences(steps, view, self.shape, one_block_in)
        among = sequences.holding(self.search) if self.search else None
        listed = sequences.counted(min_freq, options.min_docs if one_block_in == 1 else 1, among)
        return sequences, unstopped(steps, listed, self._stopped)

    def query(self, min_freq: int) -> Query:
        options, scores, steps = self._options, self.scores, Steps()
        sequences, listed = self._counted(steps, min_freq)
        listed = sequences.scored(listed, scores, options.alpha)
        passing = rows_of(listed, STAR, sql("freq AS f12")).where(*scores.thresholds)
        listed = steps.add("listed", passing, materialized=True)
        if options.maximal:
            maximal = macro("maximal_ngrams", listed, self.shape.shortest)
            listed = steps.add("maximal", maximal, materialized=True)
        if options.top is not None and len(scores.by) == 1:  # only these need their text
            place = func.rank().over(order_by=column(scores.by[0]).desc().nulls_last())
            placed = steps.add("placed", rows_of(listed, STAR, place.label("place")))
            best = rows_of(placed).where(column("place") <= options.top)
            listed = steps.add("best", best, materialized=True)
        # Ties are ordered as those of pairs are.
        as_pairs = rows_of(sequences.named(listed), STAR, sql("ngram AS word, '' AS collocate"))
        ranked = scores.in_order(steps, steps.add("as_pairs", as_pairs))
        measures = scores.columns[scores.columns.index("collocate_freq") + 1 :]
        shown = [*_COUNTS, *(_OF_FRAMES if options.open_slots else ()), *measures]
        return steps.finish(limited(ranked.with_only_columns(*map(column, shown)), options.top))

    def rows(self) -> Iterator[pa.RecordBatch]:
        """If as many rows as were asked for reach a higher floor, they are the top ones."""
        for floor in self._floors():
            found = self._database.table(self.query(floor))
            if len(found) == self._options.top:
                return iter(found.to_batches())
        return self._database.batches(self.query(self._options.min_freq))

    def _floors(self) -> Iterator[int]:
        """Ever lower guesses at the frequency of the last of the top rows, from a sample."""
        options, share = self._options, self.view.spans.tokens // SAMPLE_TOKENS
        if not options.top or self.scores.by != ["f12"] or self.search or share < 2:
            return
        _, sampled = self._counted(steps := Steps(), 3, share)
        commonest = rows_of(sampled, "freq").order_by(column("freq").desc())
        seen = [
            freq for (freq,) in self._database.rows(steps.finish(limited(commonest, options.top)))
        ]
        floor = share * (seen[-1] if len(seen) == options.top else 1) // 2
        while floor > max(options.min_freq, 1):
            yield floor
            floor //= 4

    def cause(self) -> str:
        """Why there are no rows, if no filter is to blame."""
        if self.shape.open_slots:
            return f"No {self.shape}{self.view.limits} have two different fillers."
        wider = "" if not self.view.limits else f" or {flag('within', 'document')}"
        return f"There are no {self.shape}{self.view.limits}. Try a lower {flag('length')}{wider}."


def ngrams(database: Database, options: Ngrams) -> Result:
    listing = _Listing(database, options)
    view, parsed = listing.view, listing.parsed

    def advise(head: pa.Table) -> list[str]:
        hints = list(parsed.hints) if parsed else []
        if len(head):
            return hints + (other_forms(database, view, parsed) if parsed else [])
        causes = Causes(database, options, view.spans)
        if parsed and listing.search and not (causes.nothing_to_find() or any(listing.search)):
            return hints + causes.no_hit(parsed, view)
        return hints + causes.first(partial(ngrams, database), listing.cause(), containing=None)

    by = " or ".join("freq" if name == "f12" else name for name in listing.scores.by)
    split = "; scores at the weakest split" if listing.scores.shown else ""
    return Result(
        database,
        listing.query(options.min_freq),
        caption=f"{view.caption}; {listing.shape}{view.limits}; by {by}{split}",
        advise=advise,
        stream=listing.rows,
    )
