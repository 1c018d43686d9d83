"""How the measures that a query asks for rank and filter its rows."""

import math
from collections.abc import Mapping, Sequence

from colldb.counting.measures import COUNT_COLUMNS, Measure, check_shift, chosen
from colldb.counting.plan import Smoothing
from colldb.errors import UsageError, flag
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import Expression, column, func, sql
from colldb.store.queries import Query
from colldb.store.steps import STAR, Step, Steps, rows_of

_SMOOTHED = ("f12", "f1", "f2", "n", "expected")
_TIES: list[Expression] = [column("f12").desc(), column("word"), column("collocate")]


def _thresholds(
    executor: SqlExecutor,
    given: Sequence[str] | str | Mapping[str, float] | None,
    known: list[Measure],
) -> list[tuple[Measure, float]]:
    if isinstance(given, Mapping):
        given = [f"{name}={least}" for name, least in given.items()]
    thresholds = []
    for entry in [given] if isinstance(given, str) else given or ():
        name, _, number = str(entry).partition("=")
        try:
            least = float(number)
        except ValueError:
            least = math.nan
        if not math.isfinite(least) or len(named := chosen(executor, name, known)) != 1:
            raise UsageError(
                f"{flag('min')} takes a measure and a number, like ll=10.83, not {entry!r}."
            )
        thresholds.append((named[0], least))
    return thresholds


class Scores:
    def __init__(
        self,
        executor: SqlExecutor,
        by: str | Sequence[str],
        measures: str | Sequence[str] | None,
        least: Sequence[str] | str | Mapping[str, float] | None,
        arguments: Mapping[str, float],
        smoothing: Smoothing,
    ) -> None:
        self.arguments, self._smoothing = arguments, smoothing
        self.ranking = chosen(executor, by)
        if not 1 <= len(self.ranking) <= 2:
            raise UsageError(f"{flag('by')} takes one measure or two, such as ll or ll,pmi.")
        wanted = [*self.ranking, *chosen(executor, measures, self.ranking)]
        bounds = _thresholds(executor, least, wanted)
        self.thresholds = [column(measure.name) >= bound for measure, bound in bounds]
        self.measures = list({m.name: m for m in [*wanted, *(m for m, _ in bounds)]}.values())
        check_shift(self.measures, arguments)
        self.by = [measure.name for measure in self.ranking]
        self.shown = [measure.name for measure in self.measures if measure.name != "f12"]
        self._ranks = [f"{name}_rank" for name in self.by] if len(self.by) > 1 else []

    @property
    def is_directional(self) -> bool:
        return any(measure.is_directional for measure in self.ranking)

    @property
    def takes_candidates(self) -> bool:
        return any(measure.takes("candidates") for measure in self.measures)

    @property
    def capped_by_count(self) -> Expression | None:
        """The call of the one ranking measure, if no pair can score more on it than a pair of the
        same count whose words occur nowhere else."""
        if len(self.by) > 1 or not self.ranking[0].is_capped:
            return None
        return column("seen") if self.by == ["f12"] else self.ranking[0].call(self.arguments)

    @property
    def columns(self) -> list[str]:
        """Those that `ranked` gives."""
        weighted = ["weighted_f12"] if self._smoothing.by_distance else []
        return [*COUNT_COLUMNS, *weighted, *self.shown, *self._ranks]

    def calls(self) -> list[Expression]:
        return [m.call(self.arguments).label(m.name) for m in self.measures if m.name != "f12"]

    def scored(self, steps: Steps, cells: Step, *more: str) -> Step:
        """A contingency relation's counts and scores, and `more` of its columns."""
        counts = [
            column(f"raw_{name}").label(name) if self._smoothing and name in _SMOOTHED else name
            for name in COUNT_COLUMNS
        ]
        if self._smoothing.by_distance:
            counts.append(column("mass").label("weighted_f12"))
        return steps.add("with_scores", rows_of(cells, *counts, *self.calls(), *more))

    def in_order(self, steps: Steps, scored: Step, groups: Sequence[Expression] = ()) -> Query:
        """Scored rows, held to the thresholds, and best first. Each of the `groups` is ranked apart."""
        scored = steps.where("passing", scored, self.thresholds)
        if self._ranks:
            ranks = [
                func.row_number().over(partition_by=groups, order_by=_best_first(name)).label(rank)
                for name, rank in zip(self.by, self._ranks, strict=True)
            ]
            scored = steps.add("with_ranks", rows_of(scored, STAR, *ranks))
        return rows_of(scored).order_by(*groups, *self.order)

    @property
    def order(self) -> list[Expression]:
        if self._ranks:
            return [func.least(*map(column, self._ranks)), *_TIES]
        return _best_first(self.by[0])


def _best_first(name: str) -> list[Expression]:
    return [column(name).desc().nulls_last(), *_TIES]


def limited(query: Query, top: int | None) -> Query:
    return query if top is None else query.limit(sql(f"{top:d}"))
