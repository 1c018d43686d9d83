"""`sql`: a user's own query."""

from colldb.analysis.scoring import limited
from colldb.analysis.steps import macro, rows_of
from colldb.errors import UsageError
from colldb.results import Result
from colldb.store.database import Database


def query(database: Database, text: str, top: int | None) -> Result:
    if not text.strip(" \t\r\n;"):
        raise UsageError("The query is empty. Try: SELECT * FROM bigrams ORDER BY ll DESC LIMIT 10")
    database.complete()
    if database.is_confined:  # DuckDB's query() takes one SELECT, and nothing else
        return Result(database, limited(rows_of(macro("query", text)), top))
    return Result(database, text, limit=top)
