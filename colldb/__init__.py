"""colldb, the word-association database."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from colldb.errors import ColldbError, DataError, LockedError, UsageError

if TYPE_CHECKING:
    from colldb.api import (
        annotate,
        count,
        evaluate,
        load,
        measures,
        merge,
        open,
        preview,
        remove,
        subcorpus,
        upgrade,
    )
    from colldb.build.annotating import AnnotateReport
    from colldb.build.load import LoadReport
    from colldb.build.preview import Preview
    from colldb.corpus import Corpus
    from colldb.results import Entry, Explanation, Matrix, Result, Vectors
    from colldb.web.server import serve

__version__ = "0.1.0"
__all__ = [
    "AnnotateReport",
    "ColldbError",
    "Corpus",
    "DataError",
    "Entry",
    "Explanation",
    "LoadReport",
    "LockedError",
    "Matrix",
    "Preview",
    "Result",
    "UsageError",
    "Vectors",
    "annotate",
    "count",
    "evaluate",
    "load",
    "measures",
    "merge",
    "open",
    "preview",
    "remove",
    "serve",
    "subcorpus",
    "upgrade",
]

_HOMES = {
    "AnnotateReport": "build.annotating",
    "Corpus": "corpus",
    "LoadReport": "build.load",
    "Preview": "build.preview",
    "serve": "web.server",
}
_HOMES |= dict.fromkeys(("Entry", "Explanation", "Matrix", "Result", "Vectors"), "results")


if not TYPE_CHECKING:  # or a type checker would take any misspelt name for one of ours

    def __getattr__(name: str) -> Any:
        # Imported on first use, so that `colldb --help` does not wait for DuckDB.
        if name not in __all__:
            raise AttributeError(f"module 'colldb' has no attribute {name!r}")
        return getattr(import_module(f"colldb.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return list(__all__)
