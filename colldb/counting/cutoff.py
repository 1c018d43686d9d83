"""How often a pair must be seen to reach the top of a ranking.

A pair scores best when its words occur nowhere else. Where even that falls short of some pairs that
were ranked already, it is out, and so is every pair of a word that is too rare for such a count.
"""

from dataclasses import dataclass

from colldb.counting.plan import ADJACENT
from colldb.counting.scoring import Scores
from colldb.counting.sources.windows import WindowPairs
from colldb.counting.table import Table
from colldb.store.expressions import Expression, column, func, sql
from colldb.store.steps import Step, macro, rows_of

_LONGEST_TOP = 10_000
_HIGHEST_LEAST_COUNT = 5_000
# In English prose, the top 25 by log-likelihood take one count in 9,000 tokens, and a longer top less.
TOKENS_A_COUNT = 15_000
_USUAL_TOP = 25
HIGH_COUNT = 100  # few pairs are seen so often, and few words


@dataclass(frozen=True)
class Cutoff:
    table: Table
    by: str
    best_case: Expression
    top: int

    @classmethod
    def of(cls, table: Table, scores: Scores, top: int | None) -> "Cutoff | None":
        best_case, smoothing = scores.capped_by_count, table.plan.smoothing
        if not top or top > _LONGEST_TOP or best_case is None or table.source.is_tagged:
            return None
        if smoothing.good_turing or smoothing.by_distance or table.source.convention != "matrix":
            return None
        return cls(table, scores.by[0], best_case, top)

    def least_count(self, ranked: Step) -> Expression:
        """For a place among some ranked pairs. If they do not fill the top, every count is enough."""
        by = column(self.by)
        # The slack is for rounding, whichever sign the score has.
        lowered = func.least(by * sql("0.999999::DOUBLE"), by * sql("1.000001::DOUBLE"))
        is_full = func.count(by) == sql(f"{self.top:d}")
        to_beat = rows_of(ranked, func.min(lowered)).having(is_full)
        is_short = self.best_case < to_beat.scalar_subquery()
        add_k = self.table.plan.smoothing.add_k
        alone = macro("best_cases", self.table.margins, _HIGHEST_LEAST_COUNT, k=add_k)
        is_enough = is_short.is_not(sql("true")) | (column("seen") == _HIGHEST_LEAST_COUNT - 1)
        return rows_of(alone, func.min(column("seen"))).where(is_enough).scalar_subquery()

    def likely_count(self) -> int:
        """A guess at the least count, which only a ranking can confirm; or 1. It is for adjacent words,
        of which each must then be as frequent as that."""
        source = self.table.source
        if self.by != "ll" or not isinstance(source, WindowPairs) or source.window != ADJACENT:
            return 1
        count = source.view.spans.tokens * _USUAL_TOP // TOKENS_A_COUNT // max(self.top, _USUAL_TOP)
        return min(count, _HIGHEST_LEAST_COUNT - 1)
