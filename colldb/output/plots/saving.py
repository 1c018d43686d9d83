"""Writes a figure to a file."""

from pathlib import Path
from typing import TYPE_CHECKING

from colldb.errors import UsageError
from colldb.options import File
from colldb.output.files import replacing
from colldb.output.plots.fonts import mpl, quiet

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# No dates and no random names, so that the same figure gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {
    ".png": {},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}
# matplotlib takes these only as settings, so they hold for the length of the call.
_SETTINGS = {"svg.hashsalt": "colldb", "svg.fonttype": "none", "savefig.bbox": None}


def check_path(path: File) -> None:
    if Path(path).suffix.lower() not in _METADATA:
        raise UsageError(
            f"The name {path} does not say which kind of picture to write. "
            "End it in .png, .svg or .pdf."
        )


def save(figure: "Figure", path: File) -> None:
    check_path(path)
    suffix = Path(path).suffix.lower()
    with mpl().rc_context(_SETTINGS), quiet(), replacing(Path(path)) as stream:
        figure.savefig(stream, format=suffix[1:], dpi="figure", metadata=_METADATA[suffix])
