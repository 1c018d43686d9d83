"""TEI: the body of each text, as running text or, where it has <w> elements, as tokens."""

import re
from collections.abc import Iterator
from dataclasses import replace

import regex

from colldb.errors import DataError
from colldb.ingest.readers.decoding import BLOCK_BYTES
from colldb.ingest.readers.files import InputFile
from colldb.ingest.readers.markup import END, START, TEXT, Event, events
from colldb.ingest.readers.piece import CLOSE, PIECE_TOKENS, Collector, Piece
from colldb.ingest.readers.text import running_text
from colldb.ingest.text.words import WordRules
from colldb.options import Reading

_TEXTS = ("TEI", "TEI.2")
_LEFT_OUT = {"teiHeader", "front", "back", "note", "fw", "figDesc", "desc", "del", "rdg"}
_SECOND_CHOICES = {"sic", "abbr", "orig"}
_BLOCKS = set(
    "body div div1 div2 div3 div4 p ab s u head lg sp speaker stage item row cell label trailer "
    "opener closer dateline salute signed byline epigraph argument".split()
)
_BREAKS = {"l", "lb", "pb", "cb", "gap", "space"}
_TOKENS = ("w", "pc", "c")
_CLOSES: Event = (END, "TEI", {})
_JOIN = "\x00"  # stands where <lb break="no"/> joins the halves of a word
_TERMINAL = regex.compile(r"[\p{Sentence_Terminal}…]+")


def _bodies(file: InputFile, encoding: str) -> Iterator[Event]:
    """The events in bodies, less what is no part of the text, with `_CLOSES` after each text."""
    path: list[str] = []
    bodies, left_out_at, has_body, any_body = 0, 0, False, False
    for event in events(file, encoding):
        kind, name, _ = event
        if kind == START:
            is_second = name in _SECOND_CHOICES and path[-1:] == ["choice"]
            path.append(name)
            if not left_out_at and (name in _LEFT_OUT or is_second):
                left_out_at = len(path)
            if name == "body" and not left_out_at:
                bodies, has_body, any_body = bodies + 1, True, True
        if (
            bodies
            and not left_out_at
            and not (kind == TEXT and path[-1] in ("choice", "app", "subst"))
        ):
            yield event
        if kind == END:
            bodies -= name == "body" and not left_out_at
            left_out_at = 0 if left_out_at == len(path) else left_out_at
            path.pop()
            if has_body and not bodies and (name in _TEXTS or not path):
                has_body = False
                yield _CLOSES
    if not any_body:
        raise DataError(f"{file} has no <body>, so it is not a TEI text. Leave it out of the load.")


def read(file: InputFile, options: Reading) -> Iterator[Piece]:
    ahead = _bodies(replace(file, advance=lambda amount: None), options.encoding)
    has_words = any(kind == START and name == "w" for kind, name, _ in ahead)
    del ahead
    body = _bodies(file, options.encoding)
    return _tokens(file, body) if has_words else _running(file, body)


def _running(file: InputFile, body: Iterator[Event]) -> Iterator[Piece]:
    def one_text() -> Iterator[str]:
        parts: list[str] = []
        size = 0
        for event in body:
            kind, content, attributes = event
            if event is _CLOSES:
                break
            if kind == TEXT:
                parts.append(re.sub(r"[ \t\r\n]+", " ", content))
                size += len(content)
            elif content in _BLOCKS:
                parts.append("\n\n")
            elif content in _BREAKS and (kind == START or content == "l"):
                parts.append(_JOIN if attributes.get("break") == "no" else " ")
            if size > BLOCK_BYTES and len(parts) > 1:
                yield _tidy(parts[:-1])
                parts, size = parts[-1:], 0
        yield _tidy(parts)

    for number, _ in enumerate(body, 1):  # each text's first event opens its body
        name = file.name if number == 1 else f"{file.name}#{number}"
        yield from running_text(one_text(), Piece(CLOSE, [name]), file)


def _tidy(parts: list[str]) -> str:
    text = re.sub(r"\n[ \n]+", "\n\n", "".join(parts))
    return re.sub(f"-? ?{_JOIN} ?", "", text) if _JOIN in text else text


def _tokens(file: InputFile, body: Iterator[Event]) -> Iterator[Piece]:
    out, rules = Collector(file.name), WordRules()
    rows: list[tuple[str, str | None, str | None, str | None]] = []
    token: tuple[str, dict[str, str], list[str]] | None = None
    in_sentence, continues, texts = False, False, 0

    def flush(*, ends_sentence: bool = True) -> None:
        nonlocal continues
        if rows:
            forms, lemmas, tags, feats = zip(*rows, strict=True)
            out.tokens.add(
                forms, continues=continues, lemma=lemmas, pos=tags, attributes={"feats": feats}
            )
            rows.clear()
        continues = not ends_sentence

    def add(form: str, attributes: dict[str, str]) -> None:
        has_ended = rows and not in_sentence and _TERMINAL.fullmatch(rows[-1][0])
        if (has_ended and form[0].isalnum()) or len(rows) >= PIECE_TOKENS:
            flush(ends_sentence=bool(has_ended))
        tag = attributes.get("pos") or attributes.get("type")
        rows.append((form, attributes.get("lemma") or None, tag or None, attributes.get("msd")))

    for event in body:
        kind, content, attributes = event
        if kind == TEXT and token:
            token[2].append(content)
        elif kind == TEXT:  # text outside any token: punctuation, as a rule
            for form in " ".join(rules.split(content)).split() if content.strip() else ():
                add(form, {})
        elif kind == START and content in _TOKENS and (token is None or content == "w"):
            token = (content, attributes, [])  # of nested words, the inner ones count
        elif token and kind == END and content == token[0]:
            if form := " ".join(_tidy(token[2]).split()):
                add(form, token[1])
            token = None
        elif token and attributes.get("break") == "no":
            token[2].append(_JOIN)
        elif event is _CLOSES:
            flush()
            if (texts := texts + 1) > 1:
                out.open_document(str(texts))
            out.close_document()
        elif content == "s" or (content in _BLOCKS and not in_sentence):
            flush()
            in_sentence = content == "s" and kind == START
        yield from out.if_full()
    yield from out.rest()
