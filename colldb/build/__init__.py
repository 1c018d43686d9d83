"""Changes a corpus: takes documents from the readers into the store, and removes them."""

from colldb.build.load import LoadReport, load
from colldb.build.opening import (
    inputs,
    names_a_database,
    opened,
    opened_like,
    warn_if_unlike,
)
from colldb.build.preview import Preview, preview
from colldb.build.remove import remove

__all__ = [
    "LoadReport",
    "Preview",
    "inputs",
    "load",
    "names_a_database",
    "opened",
    "opened_like",
    "preview",
    "remove",
    "warn_if_unlike",
]
