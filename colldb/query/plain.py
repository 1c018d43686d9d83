"""From a plain query to a tree. What is pasted from the text finds that text."""

from dataclasses import replace

import regex

from colldb.errors import UsageError
from colldb.ingest.text.language import Language
from colldb.ingest.text.tokeniser import words_of
from colldb.ingest.text.words import UNSPACED
from colldb.query import annotations, checks
from colldb.query.items import Item, Spelling
from colldb.query.search import Search
from colldb.query.tree import (
    OWN,
    And,
    Attribute,
    Choice,
    Condition,
    Contraction,
    Cuts,
    Node,
    Query,
    Repeat,
    Series,
    Spelt,
    Token,
)
from colldb.query.view import CorpusView, SqlExecutor

_LONGEST_PIECE = 24  # cuts that one token may span
_CONTRACTED = """
SELECT DISTINCT term_id, size
FROM _internal.named_terms($words, $layer)
JOIN contractions ON term_id = CASE WHEN $layer = 'form' THEN form_id ELSE word_id END
"""
_KNOWN = "SELECT number FROM _internal.named_terms($words, $layer)"
# Where another tokeniser may have cut: at any mark, before n't, and in a script with no spaces.
_MAY_CUT = rf"(?i)(?<=[^\pL\pM\pN]|{UNSPACED})|(?=[^\pL\pM\pN]|{UNSPACED}|n['’´`]t\b)"


def token_of(item: Item) -> Token:
    """An item as one token, whatever the corpus has."""
    conditions: list[Condition] = []
    if item.words:
        conditions.append(Spelt(Attribute(OWN), item.words))
    if item.tags:
        conditions.append(Spelt(Attribute("pos"), item.tags))
    if len(conditions) > 1:
        return Token(And(tuple(conditions)), item.mark or None)
    return Token(conditions[0] if conditions else None, item.mark or None)


def repeated(node: Node, item: Item) -> Node:
    return node if item.least == item.most == 1 else Repeat(node, item.least, item.most)


def one_of(nodes: list[Node]) -> Node:
    return nodes[0] if len(nodes) == 1 else Choice(tuple(nodes))


def in_series(nodes: list[Node]) -> Node:
    return nodes[0] if len(nodes) == 1 else Series(tuple(nodes))


def _word(text: str) -> Token:
    return token_of(Item.literal(text))


class PlainReader:
    """Reads each word of an item as a token that the corpus has; else by the corpus's word rules;
    and where others tokenised the text, by their cuts too."""

    def __init__(self, executor: SqlExecutor, view: CorpusView) -> None:
        self._executor = executor
        self._view = replace(view, documents=replace(view.documents, condition=None))
        self._settings = executor.settings()
        self._language = Language.recorded(self._settings)

    def tree(self, items: list[Item], *, check_tags: bool = True) -> Node:
        if check_tags:
            annotations.check_tags(self._executor, items)
        nodes = [self.node(item) for item in items]
        is_pasted = all(item.word for item in items) and any(nodes)
        for item, node in zip(items, nodes, strict=True):
            if node is None and item.least and not is_pasted:
                raise UsageError(f"{item.text!r} cannot match, as {checks.NO_PUNCTUATION}")
        return in_series([repeated(n, item) for n, item in zip(nodes, items, strict=True) if n])

    def has(self, item: Item) -> bool:
        """Whether any token of the layer fits."""
        return any(Search(self._executor, self._view, Query(token_of(item), item.text)))

    def node(self, item: Item) -> Node | None:
        """None for punctuation that takes no position."""
        if not item.words:
            return token_of(item)
        whole, others = [], list[Node]()
        for spelling in item.words:
            if item.tags or spelling.is_wild:
                whole.append(spelling)
                continue
            if (cut := self._cut(spelling.parts[0])) is None:
                whole.append(spelling)
            others += cut or []
        if not item.tags:
            others += self._contractions([word for word in item.words if not word.is_wild])
        if whole:
            others.insert(0, token_of(replace(item, words=tuple(whole))))
        return one_of(others) if others else None

    def _cut(self, text: str) -> list[Node] | None:
        """The ways to read a text as other tokens, or None if it is one token."""
        is_simple = text.isalnum() and not self._language.token_pattern
        is_unspaced = not text.isascii() and bool(regex.search(UNSPACED, text))
        if (is_simple and not is_unspaced) or self.has(Item.literal(text)):
            return None
        (words,) = words_of([text], self._language)
        ways: list[Node] = [in_series([*map(_word, words)])] if words else []
        has_own_cuts = "given_tokens" in self._settings or annotations.has_any(self._executor)
        if words and (has_own_cuts or is_unspaced):
            ways.append(self._own_cuts(text))
        elif words == (text,):
            return None
        return ways

    def _own_cuts(self, text: str) -> Cuts:
        parts = [part for part in regex.split(_MAY_CUT, text) if part]
        spans = [
            (start, end)
            for start in range(len(parts))
            for end in range(start + 1, min(start + _LONGEST_PIECE, len(parts)) + 1)
        ]
        texts = ["".join(parts[start:end]) for start, end in spans]
        known = {n for (n,) in self._executor.rows(_KNOWN, words=texts, layer=self._view.base)}
        keeps_marks = checks.keeps_punctuation(self._executor)
        pieces: list[tuple[int, int, Token | None]] = []
        for number, ((start, end), piece) in enumerate(zip(spans, texts, strict=True), 1):
            if piece.isspace() or not (keeps_marks or any(map(str.isalnum, piece))):
                pieces.append((start, end, None))
            elif number in known:
                pieces.append((start, end, _word(piece)))
        return Cuts(tuple(pieces), len(parts))

    def _contractions(self, words: list[Spelling]) -> list[Node]:
        if not (words and self._view.layer in ("word", "form")):
            return []
        if not self._executor.facts("FROM contractions LIMIT 1"):
            return []
        written = [word.parts[0] for word in words]
        return [
            Series((Token(Contraction(term_id, size)), *[Token()] * (size - 1)))
            for term_id, size in self._executor.rows(
                _CONTRACTED, words=written, layer=self._view.layer
            )
        ]
