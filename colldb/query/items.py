"""The parser of pattern items: `di`, `di|della`, `voyag*`, `light/NOUN`, `/ADJ{0,2}`, `X`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from colldb.errors import UsageError
from colldb.query.mistakes import check_is_text, mistake
from colldb.text import addresses

_REPEAT = re.compile(r"\?|\{(\d{1,6})(?:,(\d{1,6}))?\}", re.ASCII)
_AFTER_SCHEME = re.compile(r"://[^\s|]*(?<!\?)")  # with its wildcards
_HOST_AND_TAG = re.compile(r"[^/?]+/[A-Z]+")


@dataclass(frozen=True)
class Spelling:
    """Literal parts, with a wildcard between each two."""

    parts: tuple[str, ...]

    @property
    def is_wild(self) -> bool:
        return len(self.parts) > 1

    @property
    def like(self) -> str:
        return "%".join(re.sub(r"[%_\\]", r"\\\g<0>", part) for part in self.parts)


@dataclass(frozen=True)
class Item:
    text: str  # as written, less its repeat
    words: tuple[Spelling, ...] = ()  # none: any word
    tags: tuple[Spelling, ...] = ()
    least: int = 1
    most: int = 1
    mark: str = ""  # X or Y

    @classmethod
    def literal(cls, word: str) -> "Item":
        return cls(word, (Spelling((word,)),))

    @property
    def word(self) -> str | None:
        """The word, if the item is one word and no more."""
        is_plain = len(self.words) == 1 and not self.words[0].is_wild and not self.tags
        return self.words[0].parts[0] if is_plain else None

    @property
    def label(self) -> str:
        return self.word or self.text


def _inside_urls(text: str) -> set[int]:
    """The places of each / and ? that belongs to a URL, and so stands for itself."""
    if "/" not in text and "?" not in text:
        return set()
    spans = [found.span() for found in _AFTER_SCHEME.finditer(text)]
    if addresses.has_sign(text):
        found = addresses.pattern().finditer(text)
        spans += [url.span() for url in found if not _HOST_AND_TAG.fullmatch(url[0])]
    return {at for span in spans for at in range(*span) if text[at] in "/?"}


class _Parser:
    def __init__(self, text: str, what: str, special: str) -> None:
        self.text, self.what, self.special, self.at = text, what, special, 0
        check_is_text(text, what)
        self.literal = _inside_urls(text)

    def mistake(self, problem: str, at: int | None = None) -> UsageError:
        return mistake(self.text, self.what, problem, self.at if at is None else at)

    @property
    def next(self) -> str:
        character = self.text[self.at : self.at + 1]
        return " " if character.isspace() else character

    def take(self, character: str) -> bool:
        is_there = self.next == character and character in self.special
        self.at += is_there
        return is_there

    def spelling(self) -> Spelling:
        parts = [""]
        while self.next and (
            self.next == "*" or self.next not in self.special or self.at in self.literal
        ):
            if self.take("*"):
                if len(parts) == 1 or parts[-1]:  # ** is *
                    parts.append("")
                continue
            if self.next == "\\":
                self.at += 1
                if not self.next:
                    raise self.mistake(r"nothing follows the backslash; \\ is one", self.at - 1)
            parts[-1] += self.text[self.at]
            self.at += 1
        return Spelling(tuple(parts))

    def alternatives(self, kind: str) -> tuple[Spelling, ...]:
        found: list[Spelling] = []
        while not found or self.take("|"):
            found.append(self.spelling())
            if found[-1].parts == ("",):
                literal = f"; \\{self.next} is the character itself" if self.next.strip() else ""
                raise self.mistake(f"a {kind} is missing here{literal}")
        return () if Spelling(("", "")) in found else tuple(found)

    def item(self) -> Item:
        start = self.at
        is_bare_tag = self.next == "/" and "/" in self.special
        words = () if is_bare_tag else self.alternatives("word")
        tags = self.alternatives("part of speech") if self.take("/") else ()
        if self.next == "/":
            raise self.mistake("an item has one part of speech, at its end, as in a|the/DET")
        return Item(self.text[start : self.at], words, tags)

    def repeated(self, item: Item) -> Item:
        if found := _REPEAT.match(self.text, self.at):
            least, most = (int(found[1]), int(found[2] or found[1])) if found[1] else (0, 1)
            if item.mark:
                raise self.mistake(f"{item.mark} stands for exactly one word")
            if most < max(least, 1):
                raise self.mistake("in {m,n}, n is at least m and at least 1")
            item, self.at = replace(item, least=least, most=most), found.end()
        if self.next.strip():
            raise self.mistake("an item may end in ? or {m,n}, and then a space must follow")
        return item


def escaped(word: str) -> str:
    """The item that stands for just this word."""
    return re.sub(r"[\\*|/?{,\s]|^[XY]$", r"\\\g<0>", word)


def parse_word(text: str, what: str = "WORD", *, has_tags: bool = True) -> Item:
    """One item. It may hold spaces, as a multiword unit does, and has no repeats."""
    stripped = text.strip() if isinstance(text, str) and "\\" not in text else text
    return _Parser(stripped, what, "*|/" if has_tags else "*|").item()


def parse_list(given: str | Iterable[str], what: str, *, has_tags: bool = True) -> list[Item]:
    """Items with commas between, or a list of them."""
    texts = re.findall(r"(?:\\.?|[^,\\])+", given, re.DOTALL) if isinstance(given, str) else given
    kept = (re.sub(r"^\s+|(?<!\\)\s+$", "", str(text)) for text in texts)
    items = [parse_word(text, what, has_tags=has_tags) for text in kept if text]
    if not items:
        raise UsageError(f"{what} names nothing. It takes items with commas between, like a,b*.")
    return items


def parse_sequence(text: str, what: str, *, marks: str = "") -> list[Item]:
    """Items with spaces between. Of `marks`, the letters that mark a place, X and Y are needed."""
    parser, items = _Parser(text, what, "*|/?{ "), list[Item]()
    while parser.next:
        if parser.take(" "):
            continue
        start, item = parser.at, parser.item()
        if (mark := item.text.partition("/")[0]) in set(marks):
            if mark in (earlier.mark for earlier in items):
                raise parser.mistake(f"{mark} is here twice; \\{mark} is the letter", start)
            item = replace(item, words=(), mark=mark)
        items.append(parser.repeated(item))
    if marks and (missing := {"X", "Y"} - {item.mark for item in items}):
        problem = f"{min(missing)} is missing. X marks the word and Y the collocate, as in X of Y"
        raise parser.mistake(problem)
    if not any(item.least for item in items):
        raise parser.mistake("it must match at least one word")
    return items
