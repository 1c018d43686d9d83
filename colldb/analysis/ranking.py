"""`pairs` and `collocates`."""

from functools import cached_property

import pyarrow as pa
from sqlalchemy import func

from colldb.analysis import emptiness, hints, stability
from colldb.analysis.annotations import part_of_speech
from colldb.analysis.by_document import SPREAD, ByDocument, same_pair
from colldb.analysis.items import Item, parse_word
from colldb.analysis.samples import imported_name, sample_of
from colldb.analysis.scope import Reader
from colldb.analysis.scoring import Scores, limited
from colldb.analysis.steps import (
    STAR,
    Expression,
    Query,
    Step,
    Steps,
    column,
    macro,
    rows_of,
    sql,
)
from colldb.analysis.table import Table
from colldb.analysis.window import ADJACENT, WIDE
from colldb.options import Ranking
from colldb.results import Result
from colldb.store.database import Database

_LONGEST_SHORTCUT = 10_000
_HIGHEST_LEAST_COUNT = 5_000


def pairs(database: Database, options: Ranking) -> Result:
    return _Ranking(database, options).result(database)


def ranked_pairs(reader: Reader, options: Ranking) -> tuple[Steps, Query, list[str]]:
    """The query behind `pairs`, and the measures that it ranks by."""
    ranking = _Ranking(reader, options)
    return ranking.steps, ranking.query(), ranking.scores.by


def collocates(database: Database, word: str, options: Ranking) -> Result:
    item = parse_word(word, has_tags=imported_name(database, options.counts) is None)
    return _Ranking(database, options, item).result(database)


class _Ranking:
    def __init__(self, reader: Reader, options: Ranking, node: Item | None = None) -> None:
        self.scores, self.steps, self.node = Scores(reader, options), Steps(), node
        self.options = options = stability.checked(options, self.scores)
        # How far down the ranking is needed.
        self.depth = options.top and options.top * (stability.RIVALS if options.stability else 1)
        needs = [name for name in ("dispersion", "stability") if getattr(options, name)]
        self.sample = sample_of(
            reader,
            self.steps,
            options,
            WIDE if node else ADJACENT,
            [*filter(None, [node]), *part_of_speech(options.pos)],
            node=node,
            by_document=[*needs, *["min_docs"] * (options.min_docs > 1)],
        )
        if node:
            self.sample.focus(node)
        self.table = Table(reader, self.sample, options)
        self.rows, self.columns = self.table.passing(options)
        if node:
            self.rows = self.table.pooled([node])
        self._more = ["word_id", "collocate_id"] * bool(needs) + [
            "p",
            "in_window",
        ] * options.stability
        self._more += ["candidates"] * (options.stability and self.scores.takes_candidates)
        self._more += ["docs"] * (options.min_docs > 1 and not options.dispersion)

    @cached_property
    def _documents(self) -> ByDocument:
        return ByDocument(self.table, self.rows, self.columns)

    @cached_property
    def _widespread(self) -> Step:
        spread = macro("widespread", self._documents.counts(), self.options.min_docs)
        return self.steps.add("well_spread", spread, keep=None)

    def query(self) -> Query:
        ranked = (
            self._rank(self.table.counts(self.rows, self.columns)) if self.node else self._pairs()
        )
        if not (self.options.dispersion or self.options.stability):
            return ranked
        steps, options = self.steps, self.options
        place = func.row_number().over(order_by=self.scores.order).label("place")
        leaders = steps.add("leaders", rows_of(steps.add("best", ranked), STAR, place), keep=True)
        counts = steps.add("leaders_counts", self._documents.counts(leaders), keep=None)
        joined, shown = leaders, [*self.scores.columns, *["docs"] * ("docs" in self._more)]
        if options.dispersion:
            joined = same_pair(steps, joined, self._documents.spread(counts), *SPREAD)
            shown += SPREAD
        if options.stability:
            stays, names = stability.resampled(
                self._documents, leaders, counts, self.scores, options
            )
            joined = same_pair(steps, joined, stays, *names)
            shown += names
        return limited(rows_of(joined, *shown).order_by(column("place")), options.top)

    def _pairs(self) -> Query:
        sample = self.sample
        listed: list[Expression] = []
        if sample.window and sample.window.reach > 1 and not self.options.self_pairs:
            listed.append(column("word_id") != column("collocate_id"))
        if sample.is_symmetric and not sample.is_tagged and not self.scores.is_directional:
            listed.append(column("word") <= column("collocate"))
        if sample.is_tagged:
            return self._rank(self.table.counts(self.rows, self.columns), *listed)
        counts = sample.counts(self.rows.terms, self.columns.terms)
        return self._rank_all(self._contenders(counts, listed), listed)

    def _rank_all(self, counts: Step, listed: list[Expression]) -> Query:
        return self._rank(self.table.prepared(self.sample.in_both_orders(counts)), *listed)

    def _rank(self, counts: Step, *listed: Expression) -> Query:
        steps, options = self.steps, self.options
        cells = self.table.cells(counts, self.rows, self.columns, options.min_freq)
        if options.min_docs > 1:
            cells = same_pair(steps, cells, self._widespread, "docs")
        if self.scores.takes_candidates:
            cells = self.table.with_candidates(cells, self.rows if self.node else None)
        ranked = self.scores.ranked(steps, steps.where("listed", cells, listed), *self._more)
        return limited(ranked, self.depth)

    def _contenders(self, counts: Step, listed: list[Expression]) -> Step:
        """The counts less those too low to reach the top, which then need no scoring.

        The most frequent pairs are ranked first, and the last place there sets a score to beat.
        A pair scores best when its words occur nowhere else; where even that falls short, it is out.
        """
        steps, options, best_case = self.steps, self.options, self.scores.capped_by_count
        top, is_counted = self.depth, not (options.good_turing or options.distance_weighting)
        is_matrix = self.sample.convention == "matrix"
        if (
            not top
            or top > _LONGEST_SHORTCUT
            or best_case is None
            or not is_counted
            or not is_matrix
        ):
            return counts
        commonest = limited(rows_of(counts).order_by(column("f12").desc()), 1000 + 20 * top)
        first_round = self._rank_all(steps.add("commonest", commonest), listed)
        by = column(self.scores.by[0])
        to_beat = rows_of(steps.add("first_round", first_round), func.min(by))
        to_beat = to_beat.having(func.count(by) == sql(f"{top:d}"))

        # The slack is for rounding. With no score to beat, every count is enough.
        is_short = best_case + func.abs(best_case) * sql("1e-6") < to_beat.scalar_subquery()
        alone = macro("best_cases", self.table.margins, _HIGHEST_LEAST_COUNT, k=options.add_k or 0)
        # A word with itself is counted once here, and twice in a symmetric table.
        seen = "(seen + 1) // 2" if self.sample.is_symmetric else "seen"
        is_enough = is_short.is_not(sql("true")) | (column("seen") == _HIGHEST_LEAST_COUNT - 1)
        least = rows_of(alone, func.min(sql(seen))).where(is_enough)
        return steps.where("contenders", counts, [column("f12") >= least.scalar_subquery()])

    def result(self, database: Database) -> Result:
        def advise(head: pa.Table) -> list[str]:
            if not len(head):
                return emptiness.why(
                    database,
                    self.options,
                    [self.node] if self.node else [],
                    self.sample.base,
                    lambda other: _Ranking(database, other, self.node).result(database),
                    emptiness.no_pairs(database, self.options),
                )
            chosen = ("collocate",) if self.node else ("word", "collocate")
            return hints.crowding(head, self.options, chosen)

        caption = f"{self.table.caption}; by {' or '.join(self.scores.by)}"
        return Result(
            database,
            self.steps.finish(self.query()),
            caption=caption + stability.described(self.options),
            hidden=("f1", "f2", "n"),
            advise=advise,
        )
