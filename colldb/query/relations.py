"""Finds the pairs of tokens that stand in the relations of a sketch grammar."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from colldb.errors import UsageError
from colldb.query import checks
from colldb.query.batches import Batch
from colldb.query.conditions import NONE
from colldb.query.grammar import LINK, Rule, SketchGrammar
from colldb.query.layers import has_annotation
from colldb.query.matcher import Matches, distinct, taken
from colldb.query.search import Search
from colldb.query.tree import Attribute, walk
from colldb.query.view import CorpusView
from colldb.store.executor import SqlExecutor


class RelationSearch:
    def __init__(
        self,
        executor: SqlExecutor,
        view: CorpusView,
        grammar: SketchGrammar,
        relations: Sequence[str],
        within: str | None = None,
    ) -> None:
        """`relations` are some of the grammar's. `within` replaces its own."""
        self._relations = relations
        self.view = replace(view, within=within or grammar.within)
        rules = [rule for rule in grammar.rules if {rule.name, rule.inverse} & set(relations)]
        if not grammar.is_built_in:
            _check(executor, view, grammar, rules)
        self._searches = [
            (rule, Search(executor, self.view, rule.query, "every", _marks(rule), strict=False))
            for rule in rules
        ]

    def in_batch(self, batch: Batch) -> list[Matches]:
        """For each relation, the positions `X`, ascending, and `Y`; and if its name has a link, that
        word's id as `link`. No pair is there twice with one link."""
        found: dict[str, list[Matches]] = defaultdict(list)
        for rule, search in self._searches:
            pairs = _pairs(rule, search, batch)
            found[rule.name].append(pairs)
            if rule.inverse:
                found[rule.inverse].append(pairs | {"X": pairs["Y"], "Y": pairs["X"]})
        return [distinct(found[name], list(found[name][0])) for name in self._relations]


def _marks(rule: Rule) -> list[str]:
    return ["X", "Y", "Z"] if LINK in rule.name else ["X", "Y"]


def _pairs(rule: Rule, search: Search, batch: Batch) -> Matches:
    labels = search.in_batch(batch).labels
    matches = {mark: labels[mark] for mark in _marks(rule)}
    if "Z" in matches:
        matches = taken(matches, matches["Z"] != NONE)
    if open_mark := rule.first or rule.last:
        order = np.argsort(matches[open_mark] if rule.first else -matches[open_mark])
        matches = distinct([taken(matches, order)], [m for m in matches if m != open_mark])
    if "Z" in matches:
        matches["link"] = batch.values().take(matches.pop("Z"))
    return matches


def _check(
    executor: SqlExecutor, view: CorpusView, grammar: SketchGrammar, rules: list[Rule]
) -> None:
    for rule in rules:
        if Attribute("pos") in walk(rule.query) and not has_annotation(executor, "tags"):
            raise UsageError(
                f"This corpus has no tags, and {grammar.source} ask for parts of speech."
            )
        try:
            checks.check_attributes(executor, view, rule.query)
        except UsageError as error:
            raise UsageError(f"{grammar.name}, in {rule.name!r}: {error.marked}") from error
