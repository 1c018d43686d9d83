"""What a word is in plain text."""

import unicodedata

import regex

from colldb.text.stream import DOCUMENT_END

# Recorded in each database. It goes up whenever the same text would give other tokens.
VERSION = "1"

_ELIDED = (
    "c d j l m n s t qu jusqu lorsqu puisqu quoiqu un dell all dall nell sull coll quell quest"
)
_VOWELS = "æœ" + "".join(
    letter
    for letter in map(chr, [*range(0x41, 0x250), *range(0x1E00, 0x1F00)])
    if unicodedata.normalize("NFD", letter)[0].lower() in "aeiouy"
)
_PART = r"[\p{L}\p{M}\p{N}]"
_APOSTROPHE = "['’]"
_JOINER = r"(?:[-\u2010\u2011'’_&\u200c\u200d]|(?<=\d)[.,](?=\d))"
_INITIALS = r"(?:\p{L}\p{M}*\.){2,}"
_ELISION = rf"(?i:(?:{_ELIDED.replace(' ', '|')}){_APOSTROPHE}(?=[h{_VOWELS}]))"
# Most words are plain letters with nothing more to them, and this finds those at once.
_QUICK = r"[a-zA-Z]{2,}+(?=[\n.,;!?”\"]|--)"

# A word cannot start with a mark: the variation selector after an emoji is one.
_WORD = rf"[\p{{L}}\p{{N}}]{_PART}*+(?:{_JOINER}{_PART}++)*+"


def clean(text: str) -> str:
    """Text in NFC, without soft hyphens and byte-order marks."""
    return unicodedata.normalize("NFC", text.replace("\xad", "").replace("\ufeff", ""))


def plain(word: str) -> str:
    """A word with its curly apostrophes and special hyphens made plain."""
    return word.replace("’", "'").replace("\u2010", "-").replace("\u2011", "-")


class WordRules:
    """Splits text into words and the gaps between them. No word holds white space."""

    def __init__(self) -> None:
        self._pattern = regex.compile(f"({_QUICK}|{DOCUMENT_END}|{_INITIALS}|{_ELISION}|{_WORD})")

    def split(self, text: str) -> list[str]:
        """Gap, word, gap, ..., gap."""
        return self._pattern.split(clean(text))
