"""`sql`: a user's own query."""

from colldb.errors import UsageError
from colldb.results import Result
from colldb.store.database import Database


def query(database: Database, text: str, top: int | None) -> Result:
    if not text.strip(" \t\r\n;"):
        raise UsageError("The query is empty. Try: SELECT * FROM bigrams ORDER BY ll DESC LIMIT 10")
    database.complete()
    return Result(database, text, limit=top)
