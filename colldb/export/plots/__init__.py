"""Pictures of plain data, as matplotlib figures. matplotlib is imported on first use."""

from colldb.export.plots.curves import Curve, precision_curves
from colldb.export.plots.graph import network
from colldb.export.plots.grid import heat_map
from colldb.export.plots.points import scatter, word_map
from colldb.export.plots.ranked import bars, intervals
from colldb.export.plots.saving import check_path, save
from colldb.export.plots.trends import lines
from colldb.export.plots.vectors import arrows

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
