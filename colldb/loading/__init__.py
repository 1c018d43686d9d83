"""The import path that `LoadReport` was released under."""

from colldb.ingest.loading.load import LoadReport

__all__ = ["LoadReport"]
