"""`compare`: a word's collocates in one group of documents against those in another."""

from colldb.reports.compare.listing import compare

__all__ = ["compare"]
