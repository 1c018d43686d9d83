"""Refuses a query that asks for what the corpus does not have."""

from collections.abc import Iterator

import regex

from colldb.errors import QueryError, UsageError, flag
from colldb.query.cql import LAYERS
from colldb.query.cql_errors import unquoted
from colldb.query.layers import check_attribute, is_attribute
from colldb.query.mistakes import mistake
from colldb.query.tree import (
    OWN,
    And,
    Attribute,
    Dependent,
    Head,
    Node,
    Query,
    Regex,
    Repeat,
    Same,
    Series,
    Token,
    walk,
)
from colldb.query.view import CorpusView
from colldb.query.vocabulary import Vocabulary, backtracking
from colldb.runtime.progress import notice
from colldb.store.executor import SqlExecutor

NO_PUNCTUATION = (
    "punctuation takes no position in this corpus. To search for it, load the text with "
    f"{flag('keep_punctuation')}."
)
_MARKS = ".,;:!?'\"()[]-–—…«»“”"
_HOLDS_A_WORD = """
SELECT 1 FROM terms WHERE term_id IN (SELECT unnest($ids)) AND regexp_matches(term, '[\\pL\\pN]')
LIMIT 1
"""
# What stands for the multiword unit itself, in a layer that was merged from each base.
_OF_UNITS = {"word": ("word", "form"), "form": ("word", "form"), "lemma": ("lemma", "cased_lemma")}


def check_attributes(executor: SqlExecutor, view: CorpusView, query: Query) -> None:
    for part in walk(query):
        if isinstance(part, Same) and not is_attribute(executor, value := part.other.name):
            bare = regex.search(rf"=\s*\K{regex.escape(value)}(?![\w.-])", query.text)
            if bare and part.other == Attribute(value):
                raise mistake(query.text, "CQL", unquoted(value), bare.start())
        if isinstance(part, Attribute):
            try:
                check_token_attribute(executor, view, part.name)
            except UsageError as error:
                raise _at_attribute(error, query.text, part.name) from None
        if isinstance(part, Head | Dependent) or (isinstance(part, Attribute) and part.heads):
            check_attribute(executor, "head")


def _at_attribute(error: UsageError, text: str, layer: str) -> UsageError:
    """The same error, with the place where a query names the attribute."""
    written = next((name for name, its in LAYERS.items() if its == layer), layer)
    found = regex.search(rf"(?<![\w-]){regex.escape(written)}\s*!?=", text)
    return QueryError.of(error.args[0], text, found.start()) if found else error


def check_token_attribute(executor: SqlExecutor, view: CorpusView, name: str) -> None:
    if name == OWN or (view.is_merged and name in _OF_UNITS.get(view.base, (view.base,))):
        return
    if view.is_merged and name not in ("pos", "tag", "deprel"):
        raise UsageError(
            f"The tokens of the merged layer {view.layer} have their own text, pos, deprel and "
            f"head, and no {name}. Leave out {flag('layer')}."
        )
    if name not in ("word", "form"):
        check_attribute(executor, "pos" if view.is_merged and name == "tag" else name)


def keeps_punctuation(executor: SqlExecutor) -> bool:
    return bool(executor.settings().keys() & {"keep_punctuation", "token_pattern"})


def check_punctuation(executor: SqlExecutor, vocabulary: Vocabulary, query: Query) -> None:
    """A mark that a match could do without is only worth a notice."""
    if keeps_punctuation(executor):
        return
    for token in (part for part in walk(query.root) if isinstance(part, Token)):
        for condition in own_conditions(token):
            if isinstance(condition, Regex) and _is_punctuation(executor, vocabulary, condition):
                problem = f'"{condition.pattern}" cannot match, as {NO_PUNCTUATION}'
                if token in needed(query.root):
                    raise UsageError(problem)
                notice(problem)


def own_conditions(token: Token) -> list[object]:
    """The conditions that must all hold of a token."""
    waiting: list[object] = [token.condition]
    for condition in waiting:
        if isinstance(condition, And):
            waiting += condition.conditions
    return waiting


def needed(node: Node) -> Iterator[Token]:
    """The tokens that every match has."""
    if isinstance(node, Token):
        yield node
    elif isinstance(node, Repeat) and node.least:
        yield from needed(node.part)
    elif isinstance(node, Series):
        for part in node.parts:
            yield from needed(part)


def _is_punctuation(executor: SqlExecutor, vocabulary: Vocabulary, condition: Regex) -> bool:
    name, pattern = condition.attribute.name, condition.pattern
    if name in ("pos", "upos", "tag", "deprel"):
        return pattern in ("PUNCT", "punct")
    if name not in ("word", "form", "lemma", "cased_lemma") or pattern == "_":
        return False
    if (
        not condition.is_literal and pattern.replace("|", "").isalnum()
    ):  # spares compiling a long list
        return False
    if condition.is_literal:
        return bool(pattern) and not any(map(str.isalnum, pattern))
    try:
        compiled = backtracking(pattern)
        if not any(compiled.fullmatch(mark, timeout=0.1) for mark in _MARKS):
            return False
        if compiled.fullmatch("a", timeout=0.1):
            return False
    except (regex.error, TimeoutError, RecursionError, UsageError):
        return False
    return not executor.rows(_HOLDS_A_WORD, ids=vocabulary.terms(condition).ids.tolist())
