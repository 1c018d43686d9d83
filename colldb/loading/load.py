"""The module that released pickles of a `LoadReport` name."""

from colldb.ingest.loading import LoadReport

__all__ = ["LoadReport"]
