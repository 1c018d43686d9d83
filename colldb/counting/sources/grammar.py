"""Words that meet in a pattern, a dependency or a sketch's relation. The sums run over those alone."""

from colldb.counting.plan import Pattern, Relation, SketchRelation
from colldb.counting.sources.matched import MatchedPairs
from colldb.errors import UsageError, flag, unknown
from colldb.query import annotations
from colldb.query.batches import Batch
from colldb.query.grammar import grammar_of
from colldb.query.matcher import taken
from colldb.query.parsing import parse_pattern
from colldb.query.relations import RelationSearch
from colldb.query.search import Search
from colldb.query.tree import And, Attribute, Dependent, Head, Query, Spelt, Token, walk
from colldb.query.view import CorpusView
from colldb.store.executor import SqlExecutor
from colldb.store.steps import Steps
from colldb.text.stream import Numbers

_SPANS_PHRASES = f"A dependency may span phrases, so {flag('within', 'phrase')} cannot apply."
_LINK = "SELECT coalesce(max(term_id), 0) FROM _internal.named_terms([$link], $layer)"


class QueryPairs(MatchedPairs):
    """The tokens that a query labels X and Y."""

    def __init__(
        self, executor: SqlExecutor, steps: Steps, search: Search, description: str
    ) -> None:
        super().__init__(executor, steps, search.view)
        self._search = search
        self.caption = f"{self.view.caption}; {description}"

    def pairs_in(self, batch: Batch) -> tuple[Numbers, Numbers]:
        labels = self._search.in_batch(batch).labels
        return labels["X"], labels["Y"]


class SketchPairs(MatchedPairs):
    """The tokens that a sketch counts in one of its relations."""

    def __init__(
        self,
        executor: SqlExecutor,
        steps: Steps,
        view: CorpusView,
        relation: SketchRelation,
        within: str | None,
    ) -> None:
        """`within` replaces the grammar's own."""
        super().__init__(executor, steps, view)
        name, grammar = relation
        if (found := grammar.find(name)) is None:
            raise unknown(f"relation from {grammar.source}", name, grammar.relations)
        has_dependencies = any(isinstance(part, Head | Dependent) for part in walk(grammar.rules))
        if within == "phrase" and has_dependencies:
            raise UsageError(_SPANS_PHRASES)
        self._search = RelationSearch(executor, view, grammar, [found[0]], within)
        self._link_id = None
        if found[1] is not None:
            self._link_id = executor.value(_LINK, link=found[1], layer=view.base)
        limits = self._search.view.limits if within else ""
        self.caption = f"{view.caption}; the relation {name!r}{limits}, from {grammar.source}"

    def pairs_in(self, batch: Batch) -> tuple[Numbers, Numbers]:
        (pairs,) = self._search.in_batch(batch)
        if self._link_id is not None:
            pairs = taken(pairs, pairs["link"] == self._link_id)
        return pairs["X"], pairs["Y"]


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
        raise UsageError(_SPANS_PHRASES)
    try:
        labels = tuple(annotations.relations(executor if strict else None, relation.name))
    except UsageError as error:
        names = ", ".join(grammar_of(executor, None).relations)
        raise UsageError(f"{error.marked}\nOr name a sketch's relation: {names}.") from error
    dependent = And((Spelt(Attribute("deprel"), labels), Head(Token(label="X"))))
    query = Query(Token(dependent, "Y"), relation.name)
    search = Search(executor, view, query, "every", strict=strict)
    return QueryPairs(executor, steps, search, f"heads and their {relation.name} dependents")
