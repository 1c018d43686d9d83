"""A result's values along its bins, as lines."""

from collections.abc import Iterable
from typing import Any

from colldb.counting.bins import Bins, Key
from colldb.results.rows import Row


def bin_of(row: Row, bins: Bins) -> Key:
    return tuple(row[name] for name in bins.columns)


def lines(
    rows: Iterable[Row], bins: Bins, item: str, value: str, *, has_ends: bool, **texts: str
) -> Any:
    """A line for each `item`, and with two columns for each value of the first. `has_ends` says
    that `low` and `high` are the value's interval."""
    from colldb.export import plots

    rows = list(rows)
    starts = sorted({row.bin for row in rows})
    courses: dict[str, dict[Any, Row]] = {}
    for row in rows:
        name = ", ".join(map(str, (row[item], *bin_of(row, bins)[:-1])))
        courses.setdefault(name, {})[row.bin] = row

    def along(course: dict[Any, Row], column: str) -> list[Any]:
        return [course[start][column] if start in course else None for start in starts]

    ends = {n: (along(c, "low"), along(c, "high")) for n, c in courses.items() if has_ends}
    return plots.lines(
        {name: (starts, along(course, value)) for name, course in courses.items()},
        ends=ends,
        hollow={name: along(course, "little_text") for name, course in courses.items()},
        hollow_label="very little text",
        x_names={start: bins.range_of(start) for start in starts} if bins.width else None,
        x_label=bins.names[-1],
        **texts,
    )
