"""Counts on Apache Spark: executors tokenise, Spark SQL counts, and the database keeps the result."""

from colldb.spark.counting import count

__all__ = ["count"]
