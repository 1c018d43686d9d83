"""Tells a PDF's page whose fonts give the wrong characters, though it looks right on the screen.

No sign rests on a language's words, and each is far from what real text in any script shows.
"""

import unicodedata
from functools import cache

import regex

_FEWEST = 20  # characters by which a page can be judged
_NO_CHARACTER = regex.compile(r"[\p{Cc}\p{Co}\p{Cn}\ufffd]")
# A font that numbers its glyphs as they come gives these to the commonest letters.
_FIRST_SYMBOLS = regex.compile(r"""[!"#$%&']""")
# Cyrillic, Greek or Hebrew, read as Latin-1.
_ACCENTS_ONLY = regex.compile(r"[\xc0-\xff]{4,}")
# Where the numbers of a large font's glyphs fall, if they are taken for characters.
_RARE_LATIN = regex.compile(r"[\u0180-\u02af]")
_LONG_WORD = regex.compile(r"[A-Za-z]{5,}")
_VOWEL = regex.compile(r"[aeiouyAEIOUY]")
_RARE_CONSONANT = regex.compile(r"[jkqvwxzJKQVWXZ]")
_OTHER_LETTER = regex.compile(
    r"[^\P{L}\p{Latin}\p{Greek}\p{Common}\p{Han}\p{Hiragana}\p{Katakana}]"
)


def is_garbled(text: str, is_unmapped: bool) -> bool:
    """It `is_unmapped` if its fonts do not say which characters they draw. Such a page is often
    right all the same, but less is needed to doubt it."""
    words = text.split()
    whole = "".join(words)
    if len(whole) < _FEWEST:
        return False

    def share(pattern: regex.Pattern[str], among: str = text) -> float:
        return len("".join(pattern.findall(among))) / len(whole)

    symbols = _FIRST_SYMBOLS.findall(whole)
    return (
        share(_NO_CHARACTER, whole) > (0.25 if is_unmapped else 0.5)
        or (len(set(symbols)) >= 5 and len(symbols) > 0.2 * len(whole))
        or share(_ACCENTS_ONLY) > 0.5
        or (is_unmapped and share(_RARE_LATIN) > 0.1)
        or sum(len(word) for word in words if _mixes_scripts(word)) > 0.3 * len(whole)
        or _lacks_vowels(text, len(whole), is_unmapped)
    )


def _lacks_vowels(text: str, size: int, is_unmapped: bool) -> bool:
    """Letters shifted along the alphabet: "7KH TXLFN". Languages have a third of vowels or more."""
    letters = "".join(_LONG_WORD.findall(text))
    if len(letters) < max(0.3 * size, 25 if is_unmapped else 45):
        return False
    if not 10 <= len(set(letters)) <= 0.6 * len(letters):  # a gene, or an alphabet
        return False
    is_odd = len(_RARE_CONSONANT.findall(letters)) > 0.25 * len(letters)
    least = 0.27 if is_odd or (is_unmapped and len(letters) > 200) else 0.2
    return len(_VOWEL.findall(letters)) < least * len(letters)


def _mixes_scripts(word: str) -> bool:
    return not word.isascii() and len(set(map(_script, _OTHER_LETTER.findall(word)))) > 2


@cache
def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]
