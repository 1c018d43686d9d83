"""Which measures a query asks for, and how they rank and filter its rows."""

import math
from collections.abc import Mapping, Sequence

from sqlalchemy import func

from colldb.analysis.steps import STAR, Expression, Query, Step, Steps, call, column, rows_of, sql
from colldb.errors import UsageError, unknown
from colldb.options import Ranking, Weighing
from colldb.results import Result
from colldb.store import definitions

COUNT_COLUMNS = (
    *("word", "collocate", "f12", "f1", "f2", "n"),
    *("expected", "word_freq", "collocate_freq"),
)
_SMOOTHED = ("f12", "f1", "f2", "n", "expected")


def describe_measures() -> Result:
    rows = [
        {
            "measure": name,
            "description": measure.description,
            "formula": measure.notes["Formula"],
            "bias": measure.notes["Bias"],
        }
        for name, measure in definitions.measures().items()
    ]
    caption = "O is f12, E is expected; Oij and Eij are the cells of the 2x2 table."
    return Result.of_rows(rows, caption=caption, as_records=True)


def _names(given: str | Sequence[str] | None) -> list[str]:
    parts = given.split(",") if isinstance(given, str) else given or ()
    names = [name for part in parts if (name := str(part).strip().lower())]
    known = definitions.measures()
    for name in names:
        if name not in known and name != "all":
            raise unknown("measure", name, known)
    return list(dict.fromkeys(n for name in names for n in (known if name == "all" else [name])))


def _thresholds(given: Sequence[str] | str | Mapping[str, float] | None) -> list[tuple[str, float]]:
    if isinstance(given, Mapping):
        given = [f"{name}={least}" for name, least in given.items()]
    thresholds = []
    for entry in [given] if isinstance(given, str) else given or ():
        name, _, number = str(entry).partition("=")
        try:
            least = float(number)
        except ValueError:
            least = math.nan
        if not math.isfinite(least) or len(_names(name)) != 1:
            raise UsageError(f"--min takes a measure and a number, like ll=10.83, not {entry!r}.")
        thresholds.append((_names(name)[0], least))
    return thresholds


def measure_call(name: str, options: Weighing) -> Expression:
    """A measure on the columns of a contingency relation, with those options that it takes."""
    measure = definitions.measures()[name]
    given = {k: v for k, v in options.given().items() if k in measure.options}
    return call(name, *map(sql, measure.parameters), **given)


def check_shift(names: Sequence[str], options: Weighing) -> None:
    shifted = [name for name, m in definitions.measures().items() if "shift" in m.options]
    if options.shift != 1 and not set(names) & set(shifted):
        raise UsageError(f"--shift changes only {', '.join(shifted)}. Ask for one of them.")


class Scores:
    def __init__(self, options: Ranking) -> None:
        self._options = options
        self.by = _names(options.by)
        if not 1 <= len(self.by) <= 2:
            raise UsageError("--by takes one measure or two, such as ll or ll,pmi.")
        bounds = _thresholds(options.min)
        self.thresholds = [column(name) >= least for name, least in bounds]
        wanted = [*self.by, *_names(options.measures), *(name for name, _ in bounds)]
        self.shown = [name for name in dict.fromkeys(wanted) if name != "f12"]
        check_shift(self.shown, options)

    @property
    def is_directional(self) -> bool:
        return any("Directional" in definitions.measures()[name].notes for name in self.by)

    @property
    def capped_by_count(self) -> Expression | None:
        """The call of the one ranking measure, if no pair can score more on it than a pair of the
        same count whose words occur nowhere else."""
        name = self.by[0]
        if len(self.by) > 1 or "Capped" not in definitions.measures()[name].notes:
            return None
        return column("seen") if name == "f12" else measure_call(name, self._options)

    def scored(self, steps: Steps, cells: Step, *more: str) -> Step:
        """A contingency relation's counts and scores, and `more` of its columns."""
        options = self._options
        counts = [
            column(f"raw_{name}").label(name) if options.is_smoothed and name in _SMOOTHED else name
            for name in COUNT_COLUMNS
        ]
        counts += [column("mass").label("weighted_f12")] * options.distance_weighting
        scores = [measure_call(name, options).label(name) for name in self.shown]
        return steps.add("with_scores", rows_of(cells, *counts, *scores, *more))

    def ranked(self, steps: Steps, cells: Step) -> Query:
        """A contingency relation's rows, scored, held to the thresholds, and best first."""
        scored = steps.where("passing", self.scored(steps, cells), self.thresholds)
        if len(self.by) == 1:
            order = _best_first(self.by[0])
        else:
            ranks = [
                func.row_number().over(order_by=_best_first(name)).label(f"{name}_rank")
                for name in self.by
            ]
            scored = steps.add("with_ranks", rows_of(scored, STAR, *ranks))
            order = [func.least(*(column(rank.name) for rank in ranks)), *_TIES]
        return limited(rows_of(scored).order_by(*order), self._options.top)


_TIES: list[Expression] = [column("f12").desc(), column("word"), column("collocate")]


def _best_first(name: str) -> list[Expression]:
    return [column(name).desc().nulls_last(), *_TIES]


def limited(query: Query, top: int | None) -> Query:
    return query if top is None else query.limit(sql(f"{top:d}"))
