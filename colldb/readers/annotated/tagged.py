"""A tagger's running text: word_TAG or word/TAG, with white space between tokens."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from colldb.errors import bad_line, flag
from colldb.readers.decoding import lines
from colldb.readers.files import InputFile
from colldb.readers.piece import PIECE_TOKENS, Collector, Piece
from colldb.readers.settings import Settings
from colldb.readers.text import MAX_WORD, TOO_LONG
from colldb.text.sentences import Sentences, is_terminal

_SAMPLE_CHARACTERS = 20_000
# CLAWS puts tags such as <s> between tokens, and ^ before a sentence. The Penn Treebank brackets
# noun phrases, and rules off paragraphs.
_MARKUP = re.compile(
    r"""<(?:[/?]?[A-Za-z][A-Za-z0-9:]*+(?:\s++[\w:-]++=(?:"[^"<]*+"|[^\s<>]++))*+\s*+[/?]?)>(?![_/])"""
)
_BOUNDARY = re.compile(r"</?[sp][\s/>]|=====")
_RULING = re.compile(r"[\[\]^]|=+|-{5,}")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}

Token = tuple[str, str | None, str | None]  # form, tag and lemma


@dataclass(frozen=True)
class _Notation:
    separator: str
    lemma_at: int | None = None  # in word_TAG_lemma or word_lemma_TAG

    def parse(self, item: str) -> Token:
        if self.lemma_at and len(parts := item.rsplit(self.separator, 2)) == 3 and all(parts):
            return parts[0], parts[3 - self.lemma_at], parts[self.lemma_at]
        form, _, tag = item.rpartition(self.separator)
        if not form:
            form, _, tag = item.rpartition("/" if self.separator == "_" else "_")
        if not form:
            return item, None, None
        return _BRACKETS.get(form) or form.replace("\\/", "/"), tag or None, None


def _items(line: str) -> list[str]:
    bare = (_MARKUP.sub(" ", line) if "<" in line else line).replace("\ufeff", "")
    return [item for item in bare.split() if item[0] not in "[]^=-" or not _RULING.fullmatch(item)]


def _notation(items: Sequence[str]) -> _Notation:
    """The separator that most tokens have, or else the one that stands last."""

    def merit(separator: str) -> tuple[int, int]:
        places = [item.rfind(separator, 1, -1) for item in items]
        return sum(place > 0 for place in places), sum(places)

    separator = max("_/", key=merit)
    triples = [parts for item in items if len(parts := item.lower().split(separator)) == 3]
    if len(triples) > 1 and len(triples) >= 0.9 * len(items):
        alike = {at: sum(parts[at][:2] == parts[0][:2] for parts in triples) for at in (2, 1)}
        lemma_at = max(alike, key=alike.__getitem__)
        if 2 * alike[lemma_at] >= len(triples):
            return _Notation(separator, lemma_at)
    return _Notation(separator)


def tokens_in(text: str) -> list[Token]:
    items = _items(text)
    return list(map(_notation(items).parse, items))


def _is_wrapped(sample: Sequence[list[str]]) -> bool:
    """Whether these lines of forms have full stops, and yet most end within a sentence."""
    rows = [row for row in sample if row]
    stops = sum(map(is_terminal, chain.from_iterable(rows)))
    unfinished = [after for row, after in pairwise(rows) if not any(map(is_terminal, row[-2:]))]
    continued = sum(not row[0][0].isupper() for row in unfinished)
    has_stops = 60 * stops >= sum(map(len, rows))
    return has_stops and 2 * len(unfinished) > len(rows) and 3 * continued >= len(rows)


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    remaining, first_lines, size = lines(file, settings.encoding), [], 0
    for line in remaining:
        first_lines.append(line)
        if (size := size + len(line) + 1) > _SAMPLE_CHARACTERS:
            break
    sample = [_items(line[:_SAMPLE_CHARACTERS]) for line in first_lines]
    notation = _notation(list(chain.from_iterable(sample)))
    parsed = [list(map(notation.parse, items)) for items in sample]
    bare = [number for number, row in enumerate(parsed, 1) for _, tag, _ in row if not tag]
    if 2 * len(bare) > sum(map(len, parsed)):
        problem = f"most words have no tag, as in tea_NN or tea/NN. Check {flag('input_format')}."
        raise bad_line(file, bare[0], problem)
    is_wrapped = _is_wrapped([[form for form, _, _ in row] for row in parsed])
    if is_wrapped:
        message = f"{file} breaks its lines within sentences, so a line's end ends none."
        settings.hint("wrapped", message)

    out, sentences = Collector(file.name), Sentences()
    for number, line in enumerate(chain(first_lines, remaining), 1):
        items = _items(line)
        if len(line) > MAX_WORD and max(map(len, items), default=0) > MAX_WORD:
            raise bad_line(file, number, TOO_LONG)
        if not is_wrapped or not line.strip() or _BOUNDARY.match(line.lstrip()):
            sentences.end()
        for start in range(0, len(items), PIECE_TOKENS):
            tokens = map(notation.parse, items[start : start + PIECE_TOKENS])
            forms, tags, lemmas = zip(*tokens, strict=True)
            if None in tags:
                word = forms[tags.index(None)][:40]
                message = f"Words with no tag are kept, as {word!r} in {file}, line {number}."
                settings.hint("untagged", message)
            sentences.add(out.tokens, forms, {"pos": tags, "lemma": lemmas}, is_marked=False)
            yield from out.if_full()
    out.close_document()
    yield from out.rest()
