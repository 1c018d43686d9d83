"""`keywords`: the words, pairs or n-grams that are typical of one corpus against another."""

from colldb.reports.keywords.listing import keywords

__all__ = ["keywords"]
