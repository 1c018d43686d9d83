"""`senses`: a query's hits, in groups of like use."""

from colldb.reports.senses.finding import FoundSenses, find_senses
from colldb.reports.senses.listing import senses

__all__ = ["FoundSenses", "find_senses", "senses"]
