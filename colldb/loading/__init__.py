"""Takes documents from the readers, through the tokeniser, into the store."""

from colldb.loading.load import LoadReport, load_files

__all__ = ["LoadReport", "load_files"]
