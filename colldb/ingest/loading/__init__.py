"""Changes a corpus: takes documents from the readers into the store, and removes them."""

from colldb.ingest.loading.load import LoadReport, load
from colldb.ingest.loading.opening import (
    inputs,
    names_a_database,
    opened,
    opened_like,
    warn_if_unlike,
)
from colldb.ingest.loading.preview import Preview, preview
from colldb.ingest.loading.remove import remove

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
