"""The measures that a query may name: those in sql/measures, and the user's own."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec

from colldb.errors import UsageError, flag, require, unknown
from colldb.runtime.progress import notice
from colldb.store import definitions
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import Expression, quoted, sql
from colldb.store.queries import select, union_all
from colldb.store.session import parsed_expression
from colldb.store.steps import call

COUNT_COLUMNS = (
    *("word", "collocate", "f12", "f1", "f2", "n"),
    *("expected", "word_freq", "collocate_freq"),
)
NUMBERS = (*COUNT_COLUMNS[2:], "p")  # what a user's measure is a function of
_TAKEN = {*COUNT_COLUMNS, *NUMBERS, "all", "docs", "dp", "top_doc_share", "stability", "relation"}
_TAKEN |= {"place", "line", "pool", "example", "word_id", "collocate_id", "weighted_f12"}
_NUMBER = re.compile(rf"""'[^']*'|("?)\b({"|".join(NUMBERS)})\b\1(?![("])""", re.IGNORECASE)
# A table, and the same one with the two words changing places.
_TRIALS = (
    ("ab", "cde", 7, 40, 90, 1000, 3.6, 20, 45, 0.08),
    ("cde", "ab", 7, 90, 40, 1000, 3.6, 45, 20, 0.05),
)


@dataclass(frozen=True)
class Measure:
    name: str
    formula: str
    is_directional: bool
    definition: definitions.Definition | None = None  # None for a user's, whose formula is SQL

    @property
    def is_capped(self) -> bool:
        return self.definition is not None and "Capped" in self.definition.notes

    def takes(self, name: str) -> bool:
        known = self.definition
        return known is not None and name in (*known.parameters, *known.options)

    def call(self, arguments: Mapping[str, float]) -> Expression:
        """On the columns of a contingency relation, with those arguments that it takes."""
        if self.definition is None:
            return _own_call(self.formula)
        given = {k: v for k, v in arguments.items() if k in self.definition.options}
        return call(self.name, *map(sql, self.definition.parameters), **given)


def _own_call(formula: str) -> Expression:
    # As DOUBLE, since products of counts overflow an integer.
    floating = _NUMBER.sub(lambda m: f"CAST({m[2]} AS DOUBLE)" if m[2] else m[0], formula)
    return call("finite", sql(floating))


def _entries(given: str | Sequence[str] | None) -> list[str]:
    """A list's items. A comma inside brackets or quotes belongs to a formula."""
    if not isinstance(given, str):
        return [entry for part in given or () for entry in _entries(str(part))]
    entries, depth = [""], 0
    for piece in re.findall(r"'[^']*'|.", given, re.DOTALL):
        depth += (piece in ("(", "[")) - (piece in (")", "]"))
        if piece == "," and depth <= 0:
            entries.append("")
        else:
            entries[-1] += piece
    return [entry.strip() for entry in entries if entry.strip()]


def is_sql(given: str | Sequence[str] | None) -> bool:
    """Whether a list of measures holds a formula."""
    return any("=" in entry for entry in _entries(given))


def chosen(
    executor: SqlExecutor, given: str | Sequence[str] | None, defined: Sequence[Measure] = ()
) -> list[Measure]:
    """The measures in an option's list. It may name those that another option `defined`."""
    known = {measure.name: measure for measure in defined}
    found: dict[str, Measure] = {}
    for entry in _entries(given):
        name, has_formula, formula = entry.partition("=")
        name = name.strip().lower()
        if has_formula:
            measures = [_own(executor, name, parsed_expression(formula, f"The measure {name}"))]
            if known.get(name, measures[0]) != measures[0]:
                raise UsageError(f"Two measures are named {name}. Rename one.")
        elif name == "all":
            measures = _all()
        else:
            measures = [known.get(name) or _built_in(name) or _stored(executor, name)]
        found |= {measure.name: measure for measure in measures}
        known |= found
    return list(found.values())


def _built_in(name: str) -> Measure | None:
    if (known := definitions.measures().get(name)) is None:
        return None
    if library := known.notes.get("Needs"):
        require(library, library)
    return Measure(name, known.notes["Formula"], "Directional" in known.notes, known)


def _all() -> list[Measure]:
    names = []
    for name, known in definitions.measures().items():
        if (library := known.notes.get("Needs")) and not find_spec(library):
            notice(f"{name} is left out, as it needs colldb's `{library}` extra.")
        else:
            names.append(name)
    return list(filter(None, map(_built_in, names)))


def _stored(executor: SqlExecutor, name: str) -> Measure:
    """A macro in the file. Its parameters are named for the columns, or are f12, f1, f2, n."""
    macros = executor.rows(
        "SELECT parameters FROM duckdb_functions() WHERE lower(function_name) = $name"
        " AND function_type = 'macro' AND NOT internal AND database_name = current_database()",
        name=name,
    )
    if not macros or name in definitions.by_name():
        error = unknown("measure", name, definitions.measures())
        raise UsageError(f'{error} Your own has a name and a formula: "my=f12 / expected".')
    parameters = [parameter.lower() for parameter in macros[0][0]]
    # Those that follow the columns have defaults, or else the trial will say so.
    named = [p for i, p in enumerate(parameters) if set(parameters[: i + 1]) <= set(NUMBERS)]
    if set(parameters[len(named) :]) & set(NUMBERS) or not named:
        named = list(NUMBERS[:4])
    return _own(executor, name, f"{quoted(name)}({', '.join(named)})")


def _own(executor: SqlExecutor, name: str, formula: str) -> Measure:
    if not re.fullmatch("[a-z][a-z0-9_]*", name):
        raise UsageError(
            f'Your own measure needs a name of letters, digits and _, as in "my=f12 / expected", '
            f"not {name!r}."
        )
    if name in _TAKEN or name in definitions.measures():
        raise UsageError(f"The name {name} is taken. Call your measure something else.")
    names = (*COUNT_COLUMNS, "p")
    trials = union_all(
        *(select(*(sql(f"{v!r} AS {k}") for k, v in zip(names, t, strict=True))) for t in _TRIALS)
    )
    score = _own_call(formula)
    # A WHERE clause refuses aggregates and windows, which are no function of one pair.
    trial = select(score.label(name)).select_from(trials.subquery())
    try:
        (one,), (other,) = executor.rows(trial.where(score.is_not_distinct_from(score)))
    except (UsageError, ValueError) as error:
        problem = str(error).splitlines()[0].replace("WHERE clause", "A measure")
        raise UsageError(
            f"The measure {name}: {problem}\nIts formula is SQL on {', '.join(NUMBERS)}, and may "
            "call the other measures, as in pmi(f12, f1, f2, n)."
        ) from error
    is_alike = one == other or (None not in (one, other) and math.isclose(one, other))
    return Measure(name, formula, not is_alike)


def check_shift(measures: Sequence[Measure], arguments: Mapping[str, float]) -> None:
    if "shift" in arguments and not any(measure.takes("shift") for measure in measures):
        shifted = [name for name, m in definitions.measures().items() if "shift" in m.options]
        raise UsageError(f"{flag('shift')} changes only {', '.join(shifted)}. Ask for one of them.")
