"""`pairs` and `collocates`."""

import pyarrow as pa
from sqlalchemy import func, select

from colldb.analysis import hints
from colldb.analysis.filters import not_stopped
from colldb.analysis.samples import sample_of
from colldb.analysis.scoring import Scores, limited
from colldb.analysis.steps import Expression, Query, Step, Steps, column, macro, rows_of, sql
from colldb.analysis.window import ADJACENT, WIDE, Window
from colldb.options import Ranking
from colldb.result import Result
from colldb.store.database import Database

_LONGEST_SHORTCUT = 10_000
_HIGHEST_LEAST_COUNT = 5_000


def pairs(database: Database, options: Ranking) -> Result:
    ranking = _Ranking(database, options, ADJACENT)
    sample = ranking.sample
    listed: list[Expression] = []
    if sample.is_symmetric and not ranking.scores.is_directional:
        listed.append(column("word") <= column("collocate"))
    if sample.window and sample.window.reach > 1 and not options.self_pairs:
        listed.append(column("word_id") != column("collocate_id"))
    counts = ranking.contenders(sample.counts(ranking.kept), listed)
    return ranking.result(ranking.rank(sample.in_both_orders(counts), listed), None)


def collocates(database: Database, word: str, options: Ranking) -> Result:
    ranking = _Ranking(database, options, WIDE)
    node = ranking.steps.add(
        "node", macro("find_term", word, layer=ranking.sample.layer), keep=True
    )
    return ranking.result(ranking.rank(ranking.sample.rows(node, ranking.kept), []), word)


class _Ranking:
    def __init__(self, database: Database, options: Ranking, default: Window) -> None:
        self.database, self.options = database, options
        self.scores = Scores(options)
        self.steps = Steps()
        self.sample = sample_of(database, self.steps, options, default)
        margins = macro(
            "conventional_margins",
            self.sample.margins(),
            convention=self.sample.convention,
            alpha=options.alpha,
        )
        self.margins = self.steps.add("margins", margins, keep=True)
        self.kept = self._kept()

    def _kept(self) -> Step | None:
        """The terms that pass the filters on words, if there are any."""
        conditions = not_stopped(self.options)
        if self.options.min_word_freq is not None:
            conditions.append(column("freq") >= self.options.min_word_freq)
        if self.options.max_word_freq is not None:
            conditions.append(column("freq") <= self.options.max_word_freq)
        if not conditions:
            return None
        return self.steps.add(
            "kept", rows_of(self.margins, "term_id").where(*conditions), keep=True
        )

    def rank(self, counts: Step, listed: list[Expression]) -> Query:
        steps = self.steps
        if self.options.min_freq > 1:
            counts = steps.where("frequent", counts, [column("f12") >= self.options.min_freq])
        cells = steps.add("cells", macro("contingency", counts, self.margins))
        return self.scores.ranked(steps, steps.where("listed", cells, listed))

    def contenders(self, counts: Step, listed: list[Expression]) -> Step:
        """The counts less those too low to reach the top, which then need no scoring.

        The most frequent pairs are ranked first, and the last place there sets a score to beat.
        A pair scores best when its words occur nowhere else; where even that falls short, it is out.
        """
        steps, top, best_case = self.steps, self.options.top, self.scores.capped_by_count
        if not (
            top and top <= _LONGEST_SHORTCUT and best_case and self.sample.convention == "matrix"
        ):
            return counts
        commonest = limited(rows_of(counts).order_by(column("f12").desc()), 1000 + 20 * top)
        first_round = self.rank(
            self.sample.in_both_orders(steps.add("commonest", commonest)), listed
        )
        by = column(self.scores.by[0])
        to_beat = rows_of(steps.add("first_round", first_round), func.min(by))
        to_beat = to_beat.having(func.count(by) == sql(f"{top:d}"))

        count: Expression = sql("range")
        n = rows_of(self.margins, func.max(column("n"))).scalar_subquery().label("n")
        alone = select(count.label("f12"), count.label("f1"), count.label("f2"), n)
        alone = alone.select_from(macro("range", 1, _HIGHEST_LEAST_COUNT))
        # The slack is for rounding. With no score to beat, every count is enough.
        is_short = sql(f"{best_case} * 1.000001") < to_beat.scalar_subquery()
        least = rows_of(
            steps.add("best_cases", alone),
            func.coalesce(func.min(column("f12")), _HIGHEST_LEAST_COUNT),
        ).where(is_short.is_not(sql("true")))
        # A word with itself is counted once here, and twice in a symmetric table.
        f12 = column("f12") * sql("2") if self.sample.is_symmetric else column("f12")
        return steps.where("contenders", counts, [f12 >= least.scalar_subquery()])

    def result(self, query: Query, word: str | None) -> Result:
        def advise(head: pa.Table) -> list[str]:
            if len(head) == 0 and self.options.top != 0:
                return hints.nothing_found(self.database, word, self.sample.layer)
            chosen = ("collocate",) if word else ("word", "collocate")
            return hints.crowding(head, self.options, chosen)

        order = " or ".join(self.scores.by)
        return Result(
            self.database,
            self.steps.finish(query),
            caption=f"{self.sample.caption}; {self.sample.convention} convention; by {order}",
            hidden=("f1", "f2", "n"),
            advise=advise,
        )
