"""Finds the reading that fits all of a field's values. Each statement serves all fields."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from colldb.store import readings
from colldb.store.executor import SqlExecutor
from colldb.store.readings import PLAIN_FRACTION, UNTYPED, Reading, is_missing

# A few examples rule out most readings.
_LIKELY = """
SELECT field, count(example) > 0, coalesce(any_value(has_missing), false), {tests}
FROM (
    SELECT field, bool_or(is_missing) AS has_missing,
        unnest(coalesce(min(entry, 20) FILTER (NOT is_missing), [NULL])) AS example
    FROM (SELECT field, entry, {is_missing} AS is_missing FROM {source})
    GROUP BY field
)
GROUP BY field
"""
_HOLDING = """
SELECT field FROM {source}
WHERE field IN (SELECT unnest($fields)) AND entry IS NOT NULL
GROUP BY field HAVING bool_and(CASE WHEN {condition} THEN true ELSE {is_missing} END)
"""


class FieldType(NamedTuple):
    reading: Reading | None  # None for plain text
    has_values: bool  # other than NA and its like
    has_missing: bool  # whether it has those
    is_ambiguous: bool  # whether two readings fit and disagree, which keeps it text

    def of(self, entry: str) -> str:
        """SQL that gives a column of text this type."""
        if self.reading is None:
            return entry
        if self.has_missing:
            entry = f"CASE WHEN NOT {is_missing(entry)} THEN {entry} END"
        return (UNTYPED if self.is_ambiguous else self.reading).of(entry)


Types = dict[str, FieldType]


def known(executor: SqlExecutor) -> list[Reading]:
    """All readings, in the order in which they are tried."""
    return [*readings.in_order(readings.chosen(executor.settings())), UNTYPED]


def _holding(executor: SqlExecutor, source: str, condition: str, fields: Iterable[str]) -> set[str]:
    """Those of the fields in which each value meets a condition, or is missing."""
    if not (asked := list(fields)):
        return set()
    query = _HOLDING.format(source=source, condition=condition, is_missing=is_missing("entry"))
    return {field for (field,) in executor.rows(query, fields=asked)}


def types(executor: SqlExecutor, source: str) -> Types:
    """`source` is SQL for rows of a `field` and an `entry`, which is one of its values."""
    choices, ways = readings.chosen(executor.settings()), known(executor)
    holding = partial(_holding, executor, source)
    tests = ", ".join(f"bool_and({way.fits('example')})" for way in ways)
    rows = executor.rows(_LIKELY.format(tests=tests, is_missing=is_missing("entry"), source=source))
    likely = {way: {row[0] for row in rows if row[n]} for n, way in enumerate(ways, 3)}
    first: dict[str, Reading] = {}
    ambiguous: set[str] = set()
    for place, way in enumerate(ways):
        fields = holding(way.fits("entry"), likely[way] - first.keys())
        first |= dict.fromkeys(fields, way)
        if not way.choice or way.choice in choices:
            continue
        # 1.234 is a fraction, as programs write it, unless it stands beside such a number as 980.
        if way == PLAIN_FRACTION:
            fields -= holding(r"NOT regexp_full_match(entry, '\d\d\d?')", fields)
        for rival in (later for later in ways[place + 1 :] if later.choice):
            both = holding(rival.fits("entry"), (fields & likely[rival]) - ambiguous)
            agrees = f"{way.tried_on('entry')} = {rival.tried_on('entry')}"
            ambiguous |= both - holding(agrees, both)
    return {
        field: FieldType(first.get(field), has_values, has_missing, field in ambiguous)
        for field, has_values, has_missing, *_ in rows
    }


def unchanged(executor: SqlExecutor, source: str, earlier: Types) -> set[str]:
    """The fields whose reading is sure to stay, when the values in `source` join earlier ones.
    A reading that did not fit never will, so it is enough that this one fits, and no rival."""
    choices, ways = readings.chosen(executor.settings()), known(executor)
    holding = partial(_holding, executor, source)
    found = {field for field, kind in earlier.items() if kind.reading is None}
    for place, way in enumerate(ways):
        had_it = (f for f, kind in earlier.items() if kind.reading == way and not kind.is_ambiguous)
        fields = holding(way.fits("entry"), had_it)
        if way.choice and way.choice not in choices:
            for rival in ways[place + 1 :]:
                if rival.choice not in ("", way.choice):
                    fields -= holding(rival.fits("entry"), fields)
        found |= fields
    return found
