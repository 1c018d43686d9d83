"""Notices input that plainly needs an option which was not given. To cost a load next to nothing,
this looks only at the start of each piece, and at a small share of a large input."""

import re
from collections import Counter
from collections.abc import Collection

from colldb.ingest.cleaning import gutenberg, tags
from colldb.progress import notice

_LOOKED_AT = 16_000
_ALWAYS_SEARCHED, _SHARE_SEARCHED = 500_000, 0.03  # characters, for each sign
_EXAMPLES = 3
_LEAST = 3  # tags or broken words

_ADVICE = {
    "html": "There are tags or entities in {}, and they count as words. "
    "To take them out, give --clean html.",
    "gutenberg": "There is a Project Gutenberg header in {}, and it counts as text. "
    "To take it out with the licence, give --clean gutenberg.",
    "hyphens": "Many words are broken at a line's end in {}. To join them, give --clean hyphens.",
    "tagged": "The words look tagged in {}, but were read as plain text. "
    "To read the tags, give --input-format tagged.",
    **{
        name: "There seems to be a token a line in {}, but it was read as plain text. "
        f"To read its columns, give --input-format {name}."
        for name in ("conllu", "vrt", "treetagger")
    },
}
_BROKEN = re.compile(r"[-\xad¬](?<=[^\W\d_]{2}.) ?\r?\n[ \t]*([^\W\d_])")
_TAGGED = re.compile(
    r"\S+[_/](?:[A-Z][A-Z0-9$:+*-]{0,11}|[a-z]{2,3}[$*]?(?:-[a-z]{2})*|[.,:;!?()'`\"$#]{1,2})"
)
_COLUMNS = re.compile(r"[^\t ]+\t[^\t \d][^\t ]*(?:\t[^\t ]*)*")
_CONLLU = re.compile(r"[\d.-]+(?:\t[^\t]+){9}")
_STRUCTURE = re.compile(r"</?(?:s|doc|text|sentence)[ >]")


class Signs:
    def __init__(self, cleanings: Collection[str], plain_files: Collection[str]) -> None:
        """`plain_files` are read as text because no format was named."""
        self._cleanings, self._plain_files = cleanings, plain_files
        self._found: dict[str, dict[str, None]] = {}
        self._source: str | None = None
        self._read, self._searched = 0, Counter[str]()

    def look(self, source: str | None, text: str) -> None:
        is_start, self._source = source != self._source, source
        self._read += len(text)
        start = text[:_LOOKED_AT]
        if is_start and source in self._plain_files and (kind := _format(start[:2000])):
            self._add(kind, source)
        if source in self._found.get("vrt", ()):  # whose tags are no litter
            return
        if _may_have_tags(start) and self._may_search("html", start) and _has_tags(start):
            self._add("html", source)
        if self._may_search("hyphens", start) and _has_broken_words(start):
            self._add("hyphens", source)
        if "*" in start and gutenberg.mentions(start[:2000]):
            start = text[: gutenberg.REACH]
            if self._may_search("gutenberg", start) and gutenberg.header_size(start):
                self._add("gutenberg", source)

    def _may_search(self, name: str, text: str) -> bool:
        if name in self._cleanings or len(self._found.get(name, ())) > _EXAMPLES:
            return False
        if self._searched[name] > _ALWAYS_SEARCHED + self._read * _SHARE_SEARCHED:
            return False
        self._searched[name] += len(text)
        return True

    def _add(self, name: str, source: str | None) -> None:
        self._found.setdefault(name, {})[source or "the texts"] = None

    def report(self, is_append: bool) -> None:
        for name, sources in self._found.items():
            shown = ", ".join(list(sources)[:_EXAMPLES])
            advice = _ADVICE[name].format(shown + " and others" * (len(sources) > _EXAMPLES))
            notice(in_a_new_database(advice) if is_append and "--clean" in advice else advice)


def in_a_new_database(advice: str) -> str:
    return f"{advice} That takes a new database, as all its text must be alike."


def _may_have_tags(text: str) -> bool:
    return "<" in text or ("&" in text and text.count("&") >= _LEAST)


def _has_tags(text: str) -> bool:
    return tags.count_plain(text) >= max(_LEAST, len(text) // 2000)


def _has_broken_words(text: str) -> bool:
    """Text that is only wrapped has a compound's hyphen at the end of a line now and then."""
    broken = sum(map(str.islower, _BROKEN.findall(text)))
    return broken >= _LEAST and broken >= text.count("\n") / 16


def _format(text: str) -> str | None:
    if ("\t" in text and text.count("\t") > text.count(" ") / 4) or _STRUCTURE.search(text):
        lines = [line for line in text.splitlines() if line.strip() and line[0] != "#"]
        tokens = [line for line in lines if not line.startswith("<")]
        if _mostly(_CONLLU, tokens):
            return "conllu"
        has_structure = any(map(_STRUCTURE.match, lines))
        if _mostly(_COLUMNS, tokens):
            return "vrt" if has_structure else "treetagger"
        if has_structure and _mostly(re.compile(r"[^ ]+"), tokens):
            return "vrt"
    first = text[:200]
    if first.count("_") + first.count("/") > first.count(" ") / 3 and _mostly(
        _TAGGED, text.split()
    ):
        return "tagged"
    return None


def _mostly(pattern: re.Pattern[str], items: list[str]) -> bool:
    return len(items) >= 3 and sum(bool(pattern.fullmatch(i)) for i in items) >= 0.75 * len(items)
