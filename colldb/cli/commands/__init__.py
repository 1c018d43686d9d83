"""The commands. Each calls the Python function or method of the same name."""

# The help lists them in this order.
from colldb.cli.commands import common, listing, measuring, database  # noqa: F401 # isort: skip
