"""`compare`: a word's collocates in one part of a corpus against those in another."""

from colldb.reports.compare.listing import compare

__all__ = ["compare"]
