"""A concordance's own query, and the further ones that choose among its lines."""

from dataclasses import dataclass

from colldb.options import Concordance
from colldb.query.parsing import Parsed, parse_second
from colldb.query.search import Search
from colldb.query.view import CorpusView
from colldb.store.database import Database


@dataclass(frozen=True)
class Searches:
    """In one view, by a concordance's options."""

    database: Database
    view: CorpusView
    options: Concordance

    def further(self, text: str | None, what: str) -> Parsed | None:
        """The query of the option `what`, if it was given."""
        if text is None:
            return None
        return parse_second(self.database, self.view, text, self.options.cql, what)

    def of(self, parsed: Parsed) -> Search:
        return Search(self.database, self.view, parsed.query, self.options.matching)
