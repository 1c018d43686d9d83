"""What a file plainly is, by its start. To recognise another format, add a row to `SIGNS`.

A sign is tried on each text file of a load, so it gives up on prose at a glance."""

import re
from collections.abc import Callable
from typing import NamedTuple

from colldb.readers.annotated import tagged
from colldb.readers.annotated.tagsets import are_tags
from colldb.readers.documents import nexis
from colldb.readers.talk import whatsapp
from colldb.readers.verticals.sample import has_spaces_for_tabs, token_rows

_GLANCE = 2000  # characters
_MOST_LINES = 200


class Sign(NamedTuple):
    format: str  # one that has no reader is refused
    described: str
    shows: Callable[[str], object]  # given the start, without the white space before it
    extensions: tuple[str, ...] = ()  # of a format that has no reader


def _starts(pattern: str) -> Callable[[str], object]:
    return re.compile(pattern).match


def _root(names: str) -> Callable[[str], object]:
    """XML whose outermost element has one of these names."""
    prolog = r"<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>"
    return _starts(rf"(?s)(?=<)(?:(?:{prolog})\s*+)*+<(?:\w+:)?(?:{names})[\s>]")


def _lines(start: str) -> list[str]:
    """The last may be cut short, and is left out where there are many."""
    lines = [line for line in start.split("\n", _MOST_LINES)[:_MOST_LINES] if line.strip()]
    return lines[:-1] if len(lines) > 10 else lines


def _mostly(pattern: re.Pattern[str], items: list[str]) -> bool:
    return bool(items) and sum(bool(pattern.fullmatch(item)) for item in items) >= 0.9 * len(items)


_CONLLU_COMMENT = re.compile(r"# ?(?:global\.columns|newdoc id|sent_id) ?=")
_CONLLU_TOKEN = re.compile(
    r"\d+(?:[-.]\d+)?\t[^\t]+\t[^\t]*\t[^\t\d][^\t]*(?:\t[^\t]*){2}\t(?:\d+|_)(?:\t[^\t]*){3}"
)


def _is_conllu(start: str) -> bool:
    if _CONLLU_COMMENT.match(start):
        return True
    if not start.startswith(("#", "1\t", "1-")) or "\t" not in start:
        return False
    # Half will do, so that a damaged file reaches the reader that names its bad line.
    rows = [line.strip() for line in _lines(start) if line[0] != "#"]
    return 2 * sum(bool(_CONLLU_TOKEN.fullmatch(row)) for row in rows) >= len(rows) > 0


_STRUCTURE = re.compile(r"(?m)^<(?:s|sentence|doc|text|speech)(?: [^\n]*)?> *$")
_TOKEN = re.compile(r"\S{1,60}")
_BARE_TOKEN = re.compile(r"[\w'’.-]{1,30}|[^\w\s]{1,3}")


_SPACED_ROWS = re.compile(r"(?:\S{1,60}+(?: \S{1,60}+){1,9}+\n++){3}")


def _is_vertical(start: str) -> bool:
    if _SPACED_ROWS.match(start) and has_spaces_for_tabs(_lines(start)):
        return True
    if start[:1] != "<" and "\t" not in start[:_GLANCE]:
        return False
    if "positional-attributes:" in start[:_GLANCE] and start.startswith("<"):
        return True
    rows = token_rows(_lines(start))
    forms, wide = [row[0] for row in rows], [row for row in rows if len(row) > 1]
    if not _mostly(_TOKEN, forms) or any("</" in form for form in forms):
        return False
    if len(wide) < 0.9 * len(rows):
        return bool(_STRUCTURE.search(start)) and len(rows) >= 3 and _mostly(_BARE_TOKEN, forms)
    if _STRUCTURE.search(start) and _mostly(_TOKEN, [row[1] for row in wide]):
        return True
    forms = [row[0] for row in wide]
    return any(are_tags(forms, ["".join(row[at : at + 1]) for row in wide]) for at in (1, 2, 3))


def _is_tagged(start: str) -> bool:
    glance = start[:600]
    if 2 * (glance.count("_") + glance.count("/")) <= glance.count(" "):
        return False
    tokens = tagged.tokens_in(start[:_GLANCE])
    forms, tags = [form for form, _, _ in tokens], [tag or "" for _, tag, _ in tokens]
    return bool(tokens) and are_tags(forms, tags)


# A root with no label, or one in capitals, after any comments.
_TREE = re.compile(
    r"(?:[*%#;].*\n\s*)*+(?:\(\s+|\((?=\(\S+\s+\()|\([A-Z][A-Z0-9=+-]*\s*)\([A-Za-z][^\s()]*\s"
)


def _is_trees(start: str) -> bool:
    if not (root := _TREE.match(start)):
        return False
    trees = start[root.end() : root.end() + _GLANCE]
    return bool(re.search(r"\)\s*\)", trees)) and 6 * trees.count("(") >= len(trees.split())


_IRAMUTEQ = (
    r"(?:\*{4}[ \t]*|\d{4,8}[ \t]+)\*[^\W_]+_[^*\n]*(?:\*\w[^*\n]*)*\n"
    r"|\*{4}(?:[ \t]+\*\w[^\s*]*)+[ \t]*\n"  # variables that have no values
)
_TIME = r"\d+:\d\d:\d\d[,.]\d+"
_ZOOM = r"\[[^\]\n]+\] \d\d:\d\d:\d\d *\n"  # its saved captions

SIGNS = (
    Sign("nexis", "a Nexis export", nexis.is_export),
    Sign("iramuteq", "IRaMuTeQ's text", _starts(_IRAMUTEQ)),
    Sign("whatsapp", "a WhatsApp export", whatsapp.is_export),
    Sign("conllu", "CoNLL-U", _is_conllu),
    Sign("subtitles", "subtitles", _starts(rf"WEBVTT[^\n]*\n|\d+ *\n{_TIME} --> {_TIME}|{_ZOOM}")),
    Sign("jsonl", "JSON Lines", _starts(r'\{ ?"[^"\n]+" ?:[^\n]*\} *\n\{ ?"')),
    Sign("vrt", "a vertical file", _is_vertical),
    Sign("tei", "TEI", _root(r"TEI|TEI\.2|teiCorpus|bncDoc")),
    Sign("tmx", "a TMX translation memory", _root("tmx")),
    Sign("xliff", "an XLIFF file", _root("xliff")),
    Sign("elan", "an ELAN file", _root("ANNOTATION_DOCUMENT")),
    Sign("chat", "a CHAT transcript", _starts(r"(?:@.*\n+){0,9}@(?:Begin|UTF8)\s*\n[@*]")),
    Sign("textgrid", "a Praat TextGrid", _starts(r'File type = "ooTextFile.*\n.*"TextGrid"')),
    Sign("praat", "a Praat file other than a TextGrid", _starts('File type = "ooTextFile')),
    Sign("po", "a gettext catalogue", _starts(r'(?:#.*\n|\n)*+msg(?:id|ctxt) "')),
    Sign("trees", "a file of bracketed trees", _is_trees, (".mrg", ".prd", ".psd", ".ptb")),
    Sign("tagged", "tagged text", _is_tagged),
)
BY_EXTENSION = {extension: sign for sign in SIGNS for extension in sign.extensions}

_MARKUP = re.compile(r"</?[A-Za-z?!][^<>]*>")
_BRACKETS = re.compile(r"[(){}\[\]]")


def sign_in(start: str) -> Sign | None:
    return next((sign for sign in SIGNS if sign.shows(start)), None)


def is_markup(start: str) -> bool:
    """Whether there are tags or brackets throughout, as in no prose."""
    tags = _MARKUP.findall(start)
    if len(tags) >= 2 and (start.startswith("<") or 3 * sum(map(len, tags)) > len(start)):
        return True
    if re.match(r'\{\s*"[^"]*"\s*:|\[\s*[{\["]', start):  # JSON
        return True
    brackets = len(_BRACKETS.findall(start))
    return brackets >= 6 and 2 * brackets > len(re.findall(r"\w+", start))
