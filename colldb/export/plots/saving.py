"""Writes a figure to a file."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from colldb.errors import UsageError
from colldb.export.files import replacing
from colldb.export.plots.fonts import mpl
from colldb.export.plots.sheet import Figure
from colldb.export.stamps import Stamp
from colldb.options import File

# No dates and no random names, so that the same figure gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {
    ".png": {},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}
_STAMP_FIELDS = {".png": "Description", ".svg": "Description", ".pdf": "Subject"}
_SVG_SETTINGS = {"svg.hashsalt": "colldb", "svg.fonttype": "none"}
_writing_svg = threading.Lock()


def check_path(path: File) -> None:
    if Path(path).suffix.lower() not in _METADATA:
        raise UsageError(
            f"The name {path} does not say which kind of picture to write. "
            "End it in .png, .svg or .pdf."
        )


def save(figure: Figure, path: File, stamp: Stamp | None = None) -> None:
    check_path(path)
    suffix = Path(path).suffix.lower()
    stamped = {_STAMP_FIELDS[suffix]: stamp.text} if stamp else {}
    with _svg_settings() if suffix == ".svg" else nullcontext(), replacing(Path(path)) as stream:
        figure.savefig(
            stream,
            format=suffix[1:],
            dpi="figure",
            bbox_inches=figure.bbox_inches,
            metadata=_METADATA[suffix] | stamped,
        )


@contextmanager
def _svg_settings() -> Iterator[None]:
    """matplotlib takes these two only as global settings. They alone are set, and put back."""
    settings = mpl().rcParams
    with _writing_svg:
        before = {name: settings[name] for name in _SVG_SETTINGS}
        settings.update(_SVG_SETTINGS)
        try:
            yield
        finally:
            settings.update(before)
