"""What commands give back."""

from colldb.results.entry import Entry
from colldb.results.explanation import Explanation
from colldb.results.matrix import Matrix
from colldb.results.rows import Result
from colldb.results.vectors import Vectors

__all__ = ["Entry", "Explanation", "Matrix", "Result", "Vectors"]
