"""The pictures of a comparison."""

from collections.abc import Callable
from typing import Any

import numpy as np

from colldb.counting.bins import MARK, Bins, Key
from colldb.export import plots
from colldb.query.items import escaped
from colldb.reports.courses import bin_of, lines
from colldb.results import Result

_MOST_DRAWN = 36


def intervals(result: Result, *, measure: str, a: str, b: str, subtitle: str) -> Any:
    drawn = [row for row in result[:_MOST_DRAWN] if row.difference is not None]
    drawn.sort(key=lambda row: -row.difference)
    return plots.intervals(
        *([row[name] for row in drawn] for name in ("collocate", "difference", "low", "high")),
        title=f"Collocates of {result[0].word}",
        subtitle=subtitle,
        value_label=measure,
        left_label=b,
        right_label=a,
    )


def courses(result: Result, bins: Bins, subtitle: str) -> Any:
    """A line for each collocate that is followed."""
    titles = {"title": f"The company of {result[0].word}", "subtitle": subtitle}
    return lines(
        result, bins, "collocate", "log_dice_a", has_ends=False, y_label="logDice", **titles
    )


def heat_map(
    result: Result, bins: Bins, follow: Callable[[list[str]], Result], subtitle: str
) -> Any:
    """The leading collocates of each bin, in every bin."""
    names = _leaders(result, bins)
    scores = {(r.collocate, bin_of(r, bins)): r.log_dice_a for r in follow([*map(escaped, names)])}
    keys = list(dict.fromkeys(key for _, key in scores))
    labels = [bins.name_of(key) for key in keys]
    values = np.array([[scores[name, key] for key in keys] for name in names], float)
    if any(map(bins.is_thin, keys)):
        subtitle += f"; {MARK} very little text"
    titles = {"title": f"The company of {result[0].word}", "subtitle": subtitle}
    return plots.heat_map(names, labels, values, value_label="logDice", **titles)


def _leaders(result: Result, bins: Bins) -> list[str]:
    """The first collocates of each bin, as many as a picture holds, in the order of the bins."""
    listed: dict[Key, list[str]] = {}
    for row in result:
        listed.setdefault(bin_of(row, bins), []).append(row.collocate)
    found = [
        (place, b, name)
        for b, names in enumerate(listed.values())
        for place, name in enumerate(names)
    ]
    first_bins: dict[str, int] = {}
    for _, number, name in sorted(found):
        if len(first_bins) < _MOST_DRAWN:
            first_bins.setdefault(name, number)
    return sorted(first_bins, key=first_bins.__getitem__)
