"""From a plain query to a tree. What is pasted from the text finds that text."""

from dataclasses import replace
from functools import cached_property

import regex

from colldb.errors import UsageError
from colldb.query import annotations, checks, signs
from colldb.query.items import Item, Spelling
from colldb.query.layers import base_of, has_annotation
from colldb.query.search import Search
from colldb.query.spans import Spans
from colldb.query.tree import (
    OWN,
    And,
    Attribute,
    Choice,
    Condition,
    Contraction,
    Cuts,
    Gap,
    Node,
    Query,
    Repeat,
    Series,
    Spelt,
    Token,
)
from colldb.query.view import CorpusView
from colldb.runtime.progress import notice
from colldb.store.executor import SqlExecutor
from colldb.text.language import Language
from colldb.text.stream import DOCUMENT_END, GAP_END, without_reserved
from colldb.text.tokeniser import Tokeniser
from colldb.text.unspaced import UNSPACED
from colldb.text.words import VERSION

_LONGEST_PIECE = 24  # cuts that one token may span
_CONTRACTED = """
SELECT DISTINCT term_id, size
FROM _internal.named_terms($words, $layer)
JOIN contractions ON term_id = CASE WHEN $layer = 'form' THEN form_id ELSE word_id END
"""
_KNOWN = "SELECT number FROM _internal.named_terms($words, $layer)"
# Where another tokeniser may have cut: at any mark, before n't, and in a script with no spaces.
_MAY_CUT = rf"(?i)(?<=[^\pL\pM\pN]|{UNSPACED})|(?=[^\pL\pM\pN]|{UNSPACED}|n['’ʼ´`]t\b)"
_ANY_LETTERS = "aqzq"  # a wildcard, as the word rules see it. It starts with a vowel, for l'*
_has_mark = regex.compile(r"[^\pL\pM\pN]|ʼ").search
# By older word rules: addresses, Leser:innen, and the inner marks of Catalan and Hebrew.
_was_cut_otherwise = regex.compile(r'[:*·/@ʼ´`"”׳״]|\.\pL').search
_is_clitic = regex.compile(r"['’].+|.+['’]").fullmatch  # such as l' and 's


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


def _words_and_gaps(text: str, language: Language) -> tuple[list[str], list[str]]:
    """A text as the corpus's word rules cut it, with what stands before, between and after them."""
    closed = f"{without_reserved(text)} {DOCUMENT_END} "
    tables = Tokeniser(replace(language, tagger=None), 1).stream([closed])
    rows = [row for table in tables for row in table.to_pylist()]
    return [row["form"] for row in rows[:-1]], [row["gap"].removesuffix(GAP_END) for row in rows]


def as_pasted(executor: SqlExecutor, item: Item, base: str) -> Item:
    """The star of Autor*innen is no wildcard, as the word rules keep it and the corpus has the word."""

    def meant(spelling: Spelling) -> Spelling:
        if len(spelling.parts) != 2 or not all(spelling.parts):
            return spelling
        text = "*".join(spelling.parts)
        words, _ = _words_and_gaps(text, Language.recorded(executor.settings()))
        starred = [word for word in words if "*" in word[1:]]
        is_word = starred and executor.rows(_KNOWN, words=starred, layer=base)
        return Spelling((text,)) if is_word else spelling

    return replace(item, words=tuple(map(meant, item.words)))


def as_rows(executor: SqlExecutor, items: list[Item], layer: str | None) -> list[Item]:
    """Items that name a table's rows or columns, each of which is one token. So l'amour, unless the
    corpus has it whole, names the row of amour."""

    base = base_of(executor, layer or "word")

    def meant(item: Item) -> Item:
        item = as_pasted(executor, item, base)
        if not regex.search("['’ʼ´`]", item.text) or len(item.words) != 1:
            return item
        text = _ANY_LETTERS.join(item.words[0].parts)
        words, _ = _words_and_gaps(text, Language.recorded(executor.settings()))
        full = [word for word in words if not _is_clitic(word)]
        if len(full) != 1 or len(words) == 1 or full == [_ANY_LETTERS]:
            return item
        if executor.rows(_KNOWN, words=[text], layer=base):
            return item
        parts = tuple(full[0].split(_ANY_LETTERS))
        name = "*".join(parts)
        tokens = " ".join(words).replace(_ANY_LETTERS, "*")
        notice(f"{item.label} is several tokens ({tokens}), so {name} stands for it.")
        tags = item.text[item.text.rindex("/") :] if item.tags else ""
        return replace(item, text=name + tags, words=(Spelling(parts),))

    return list(dict.fromkeys(map(meant, items)))


class PlainReader:
    """Reads each word of an item as a token that the corpus has; else by the corpus's word rules;
    and where others tokenised the text, by their cuts too."""

    def __init__(self, executor: SqlExecutor, view: CorpusView) -> None:
        self._executor = executor
        self._view = replace(view, spans=Spans(view.layer, view.is_merged))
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
        if is_pasted:  # a sign may stand alone, as in 50 %
            nodes = [
                node or (self._gap(item.label, False, False) if item.least else None)
                for node, item in zip(nodes, items, strict=True)
            ]
        return in_series([repeated(n, item) for n, item in zip(nodes, items, strict=True) if n])

    def has(self, item: Item) -> bool:
        """Whether any token of the layer fits."""
        search = Search(self._executor, self._view, Query(token_of(item), item.text))
        return any(search.with_neighbours(0))

    def node(self, item: Item) -> Node | None:
        """None for punctuation that takes no position."""
        if not item.words:
            return token_of(item)
        whole, others = [], list[Node]()
        for spelling in item.words:
            if item.tags or spelling.is_wild:
                whole.append(spelling)
                others += self._cut_item(spelling, item.tags)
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
        is_simple = text.isalnum() and "ʼ" not in text and not self._language.token_pattern
        is_unspaced = not text.isascii() and bool(regex.search(UNSPACED, text))
        if (is_simple and not is_unspaced) or self.has(Item.literal(text)):
            return None
        words, gaps = _words_and_gaps(text, self._language)
        ways = [self._with_gaps([*map(_word, words)], gaps)] if words else []
        has_older_cuts = self._language.tokeniser != VERSION and _was_cut_otherwise(text)
        if words and (self._has_own_cuts or has_older_cuts or is_unspaced):
            ways.append(self._own_cuts(text))
        elif words == [text]:
            return None
        return ways

    @cached_property
    def _has_own_cuts(self) -> bool:
        is_annotated = (has_annotation(self._executor, name) for name in ("tags", "heads"))
        return "given_tokens" in self._settings or any(is_annotated)

    def _cut_item(self, spelling: Spelling, tags: tuple[Spelling, ...]) -> list[Node]:
        """A word with a wildcard or a tag as other tokens, if it has an elision or a sign: l'amour*,
        #*. The tag is that of its last full word."""
        text = _ANY_LETTERS.join(spelling.parts)
        if not _has_mark(text) or (not spelling.is_wild and self.has(Item.literal(text))):
            return []
        words, gaps = _words_and_gaps(text, self._language)
        marks = "".join([*gaps, *(word for word in words if not any(map(str.isalnum, word)))])
        is_whole = "".join(words).count(_ANY_LETTERS) == len(spelling.parts) - 1
        is_cut = marks.strip() or any(map(_is_clitic, words))
        if not (words and is_whole and is_cut and all(map(signs.is_sign, marks.strip()))):
            return []
        items = [Item(word, (Spelling(tuple(word.split(_ANY_LETTERS))),)) for word in words]
        full = [at for at, word in enumerate(words) if word[0].isalnum() and not _is_clitic(word)]
        if not full:
            return []
        items[full[-1]] = replace(items[full[-1]], tags=tags)
        return [self._with_gaps([*map(token_of, items)], gaps)]

    def _with_gaps(self, tokens: list[Token], gaps: list[str]) -> Node:
        nodes: list[Node | None] = []
        for at, gap in enumerate(gaps):
            nodes += [self._gap(gap, at > 0, at < len(tokens)), *tokens[at : at + 1]]
        return in_series([node for node in nodes if node])

    def _gap(self, text: str, follows_word: bool, precedes_word: bool) -> Gap | None:
        is_spaced = "given_tokens" not in self._settings
        return signs.gap_of(
            text, follows_word=follows_word, precedes_word=precedes_word, is_spaced=is_spaced
        )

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
        pieces: list[tuple[int, int, Token | Gap | None]] = []
        for number, ((start, end), piece) in enumerate(zip(spans, texts, strict=True), 1):
            if piece.isspace() or not (keeps_marks or any(map(str.isalnum, piece))):
                before, after = "".join(parts[:start])[-1:], "".join(parts[end:])[:1]
                if not (signs.is_sign(before) or signs.is_sign(after)) or piece.isspace():
                    pieces.append((start, end, self._gap(piece, before.isalnum(), after.isalnum())))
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
