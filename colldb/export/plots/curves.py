"""Precision curves of several rankings: by the length of the list, and by recall."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from colldb.export.plots import scales
from colldb.export.plots.inputs import Array, check_count
from colldb.export.plots.sheet import COLOURS, INK, Figure, drawing

MOST_LISTED = 30
_GREY = "#c4c4c4"
_FIRST_LENGTH = 10  # shorter lists swing between 0 and 1, and would set the scale


class Curve(NamedTuple):
    name: str
    average_precision: float
    n: Array
    precision: Array
    recall: Array


def precision_curves(
    curves: Sequence[Curve], baseline: float, *, title: str, subtitle: str = ""
) -> Figure:
    """The curves come best first, and all have the same `n`."""
    check_count(len(curves))
    longest = max(curve.n.max() for curve in curves)
    first = _FIRST_LENGTH if longest >= 10 * _FIRST_LENGTH else 1
    curves = [Curve(*c[:2], *(values[c.n >= first] for values in c[2:])) for c in curves]
    highest = max(baseline, *(curve.precision.max() for curve in curves))
    families = _families(curves, highest)
    styles = [_style(family, family not in families[:at]) for at, family in enumerate(families)]
    notes = [f"and {len(curves) - MOST_LISTED:,} more"] if len(curves) > MOST_LISTED else []
    coloured = [family for family in families if family < 2 * len(COLOURS)]
    if len({*coloured}) < len(coloured):
        notes.append("Curves that nearly\ncoincide share a colour.")
    with drawing(title, subtitle) as sheet:
        by_n, by_recall = sheet.open(960, max(370, 14 * min(len(curves), MOST_LISTED) + 100), 2)
        by_n.set(xscale="log", xlim=(first, max(longest, 2)))
        if longest < 100 * first:
            by_n.xaxis.get_major_locator().set_params(subs=(1, 2, 5))
        by_recall.set_xlim(0, 1.005)
        for axes, field, name in ((by_n, "n", "N best"), (by_recall, "recall", "recall")):
            axes.set_ylim(-highest * 0.01, highest * 1.03)
            scales.numbered(sheet, axes.xaxis, name)
            scales.numbered(sheet, axes.yaxis, "precision")
            lines = [
                axes.plot(getattr(curve, field), curve.precision, **style)[0]
                for curve, style in zip(curves, styles, strict=True)
            ]
            chance = axes.axhline(baseline, color=INK, ls=":", lw=1.2, zorder=4)
        named = zip(curves[:MOST_LISTED], lines, strict=False)
        listed = [(curve.average_precision, curve.name, line) for curve, line in named]
        place = sum(score >= baseline for score, _, _ in listed)
        listed.insert(place, (baseline, "baseline", chance))
        sheet.legend(
            [line for *_, line in listed] + by_n.plot([], [], ls="") * len(notes),
            [f"{_written(score)}  {sheet.fit(name, 120)}" for score, name, _ in listed] + notes,
            title="average precision",
        )
    return sheet.figure


def _families(curves: Sequence[Curve], highest: float) -> list[int]:
    """Many measures rank almost alike. A colour for each would be spent on hidden lines."""
    leaders: list[Curve] = []

    def is_like(leader: Curve, curve: Curve) -> bool:
        apart = np.abs(leader.precision - curve.precision).mean() / highest
        return bool(apart < 0.005 and np.abs(leader.recall - curve.recall).max() < 0.05)

    families = []
    for curve in curves:
        family = next((at for at, one in enumerate(leaders) if is_like(one, curve)), len(leaders))
        if family == len(leaders):
            leaders.append(curve)
        families.append(family)
    return families


def _style(family: int, is_leader: bool) -> dict[str, Any]:
    """Solid, then dashed, then grey."""
    dashed, colour = divmod(family, len(COLOURS))
    if dashed > 1:
        return {"color": _GREY, "lw": 0.7, "zorder": 1}
    return {
        "color": COLOURS[colour],
        "linestyle": (0, (3, 1.6)) if dashed else "-",
        "lw": (1.0 if dashed else 1.5) if is_leader else 0.6,
        "zorder": 3 - family / 10,
    }


def _written(score: float) -> str:
    return f"{score:.4f}" if score >= 1e-4 else f"{score:.0e}"
