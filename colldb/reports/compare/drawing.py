"""The pictures of a comparison."""

from collections.abc import Callable
from typing import Any

from colldb.export import plots
from colldb.query.items import escaped
from colldb.results import Result

_MOST_DRAWN = 36


def intervals(result: Result, **labels: str) -> Any:
    drawn = [row for row in result[:_MOST_DRAWN] if row.difference is not None]
    drawn.sort(key=lambda row: -row.difference)
    return plots.intervals(
        *([row[name] for row in drawn] for name in ("collocate", "difference", "low", "high")),
        title=f"Collocates of {result[0].word}",
        **labels,
    )


def courses(result: Result, across: str, subtitle: str) -> Any:
    """A line for each collocate that is followed."""
    titles = {"title": f"The company of {result[0].word}", "subtitle": subtitle}
    return plots.lines(_courses(result), x_label=across, y_label="logDice", **titles)


def heat_map(result: Result, follow: Callable[[list[str]], Result], subtitle: str) -> Any:
    """The leading collocates of each bin, in every bin."""
    names = _leaders(result)
    series = _courses(follow([*map(escaped, names)]))
    labels = [str(label) for label in series[names[0]][0]]
    values = [[float("nan") if v is None else v for v in series[name][1]] for name in names]
    titles = {"title": f"The company of {result[0].word}", "subtitle": subtitle}
    return plots.heat_map(names, labels, values, value_label="logDice", **titles)


def _courses(result: Result) -> dict[str, tuple[list[Any], list[Any]]]:
    """Each collocate's bins, and its logDice in them."""
    series: dict[str, tuple[list[Any], list[Any]]] = {}
    for row in result:
        bins, scores = series.setdefault(row.collocate, ([], []))
        bins.append(row.bin)
        scores.append(row.log_dice_a)
    return series


def _leaders(result: Result) -> list[str]:
    """The first collocates of each bin, as many as a picture holds, in the order of the bins."""
    bins: dict[Any, list[str]] = {}
    for row in result:
        bins.setdefault(row.bin, []).append(row.collocate)
    found = [
        (place, b, name)
        for b, names in enumerate(bins.values())
        for place, name in enumerate(names)
    ]
    first_bins: dict[str, int] = {}
    for _, number, name in sorted(found):
        if len(first_bins) < _MOST_DRAWN:
            first_bins.setdefault(name, number)
    return sorted(first_bins, key=first_bins.__getitem__)
