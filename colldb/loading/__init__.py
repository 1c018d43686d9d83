"""Changes a corpus: takes documents from the readers into the store, and removes them."""

from colldb.loading.load import LoadReport, load
from colldb.loading.remove import remove

__all__ = ["LoadReport", "load", "remove"]
