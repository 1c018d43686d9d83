"""Pictures of plain data, as matplotlib figures. matplotlib is imported on first use."""

from colldb.output.plots.curves import Curve, precision_curves
from colldb.output.plots.graph import network
from colldb.output.plots.grid import heat_map
from colldb.output.plots.points import scatter, word_map
from colldb.output.plots.ranked import bars, intervals
from colldb.output.plots.saving import check_path, save
from colldb.output.plots.trends import lines
from colldb.output.plots.vectors import arrows

__all__ = [
    "Curve",
    "arrows",
    "bars",
    "check_path",
    "heat_map",
    "intervals",
    "lines",
    "network",
    "precision_curves",
    "save",
    "scatter",
    "word_map",
]
