"""A sketch and its relations go by lemmas where the corpus has them, whichever form is typed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import regex

from colldb.errors import flag
from colldb.options import Pairing, Scope, Weighing
from colldb.query import cql
from colldb.query.items import escaped
from colldb.query.layers import has_annotation
from colldb.query.parsing import parse_second
from colldb.query.search import Search
from colldb.reports.planning import is_of_a_sketch, view_of
from colldb.runtime.progress import notice
from colldb.store.executor import SqlExecutor
from colldb.store.steps import Steps

Scoped = TypeVar("Scoped", bound=Scope)
Paired = TypeVar("Paired", bound=Pairing)

_USES = "FROM _internal.forms_and_lemmas($word) ORDER BY freq DESC, form, lemma"
_LEAST_SHARE = 0.1  # of a form's tokens; a lemma with fewer is mostly a tagger's slips
# A tag's alternatives match too, so that none of them is taken for a word.
_WORD = regex.compile(r"/\S*|(?<![^\s|])(?P<word>[\pL\pM][\pL\pM\pN'’-]*)(?![^\s|/?{])")


class Use(NamedTuple):
    form: str
    lemma: str
    freq: int
    is_form: bool  # whether the word that was asked for is the form
    is_lemma: bool


def uses_of(executor: SqlExecutor, word: str) -> list[Use]:
    """A word's lemmas and its forms, the commonest first."""
    return [Use(*row) for row in executor.facts(_USES, word=word)]


def lemma_meant(executor: SqlExecutor, word: str) -> str | None:
    """The commonest lemma of a form, unless that is a lemma in its own right."""
    uses = uses_of(executor, word)
    as_form = [use for use in uses if use.is_form]
    as_lemma = sum(use.freq for use in uses if use.is_lemma)
    if as_lemma >= _LEAST_SHARE * sum(use.freq for use in as_form):
        return None
    return as_form[0].lemma


def by_lemmas(
    executor: SqlExecutor, options: Scoped, queries: Sequence[str], is_cql: bool
) -> tuple[Scoped, list[str]]:
    """The options with their layer, and the queries as that layer spells them. A query that only
    the forms fit, such as *n't, stays in the word layer."""
    if options.layer is not None or not has_annotation(executor, "lemmas"):
        return options, list(queries)
    replaced: dict[str, str] = {}

    def as_lemma(found: regex.Match[str]) -> str:
        if found["word"] and (lemma := lemma_meant(executor, found["word"])):
            replaced[found["word"]] = lemma
            return escaped(lemma)
        return found[0]

    def has_hits(query: str, layer: str) -> bool:
        view = view_of(executor, Steps(), Scope(layer=layer))
        return any(Search(executor, view, parse_second(executor, view, query, False, "WORD").query))

    spelt = []
    for query in queries:
        if not isinstance(query, str) or cql.looks_like_cql(query) or (is_cql and "[" in query):
            spelt.append(query)  # CQL names its own attributes
            continue
        spelt.append(_WORD.sub(as_lemma, query))
        if not is_cql and not has_hits(spelt[-1], "lemma") and has_hits(query, "word"):
            notice(f"No lemmas fit {query!r}, so word forms are counted.")
            return replace(options, layer="word"), list(queries)
    for form, lemma in replaced.items():
        notice(f"{form} is counted as its lemma, {lemma}. For the form: {flag('layer', 'word')}")
    return replace(options, layer="lemma"), spelt


def as_in_a_sketch(
    executor: SqlExecutor, options: Paired, queries: Sequence[str] = ()
) -> tuple[Paired, list[str]]:
    """`by_lemmas`, for a command whose --relation is a sketch's."""
    is_stored = isinstance(options, Weighing) and options.counts is not None
    if is_stored or not is_of_a_sketch(executor, options):
        return options, list(queries)
    return by_lemmas(executor, options, queries, options.cql)
