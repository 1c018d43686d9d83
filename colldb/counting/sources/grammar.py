"""Words that meet in a pattern, or in a dependency relation. The sums run over those alone."""

from colldb.counting.plan import Pattern, Relation
from colldb.counting.sources.matched import MatchedPairs
from colldb.errors import UsageError
from colldb.ingest.text.stream import Numbers
from colldb.query import annotations
from colldb.query.parsing import parse_pattern
from colldb.query.search import Search
from colldb.query.segments import Segment
from colldb.query.tree import And, Attribute, Head, Query, Spelt, Token
from colldb.query.view import CorpusView, SqlExecutor
from colldb.store.steps import Steps


class QueryPairs(MatchedPairs):
    """The tokens that a query labels X and Y."""

    def __init__(
        self, executor: SqlExecutor, steps: Steps, search: Search, description: str
    ) -> None:
        super().__init__(executor, steps, search.view)
        self._search = search
        self.caption = f"{self.view.caption}; {description}"

    def pairs_in(self, segment: Segment) -> tuple[Numbers, Numbers]:
        labels = self._search.in_segment(segment).labels
        return labels["X"], labels["Y"]


def pattern_pairs(
    executor: SqlExecutor, steps: Steps, view: CorpusView, pattern: Pattern, strict: bool
) -> QueryPairs:
    query = parse_pattern(executor, view, pattern.text, pattern.is_cql, strict=strict)
    search = Search(executor, view, query, "every", strict=strict)
    return QueryPairs(executor, steps, search, f"pattern {query.text}{view.limits}")


def relation_pairs(
    executor: SqlExecutor, steps: Steps, view: CorpusView, relation: Relation, strict: bool
) -> QueryPairs:
    if view.within == "phrase":
        raise UsageError("A dependency may span phrases, so --within phrase cannot apply.")
    labels = tuple(annotations.relations(executor if strict else None, relation.name))
    dependent = And((Spelt(Attribute("deprel"), labels), Head(Token(label="X"))))
    query = Query(Token(dependent, "Y"), relation.name)
    search = Search(executor, view, query, "every", strict=strict)
    return QueryPairs(executor, steps, search, f"heads and their {relation.name} dependents")
