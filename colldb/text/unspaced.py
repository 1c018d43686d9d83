"""Scripts that put no spaces between words. ICU's dictionaries cut them."""

import re

import regex

from colldb.errors import UsageError, require

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
# Unicode gives Japanese marks of length and voice to no script. Digits keep the rules of numbers.
RUN = regex.compile(
    rf"((?:(?![\d\p{{M}}]){UNSPACED}[\p{{M}}ー\uff70\uff9e\uff9f\u200c\u200d]*+)++)"
)
_ONE_CHARACTER = regex.compile(r"\X")

# The blocks of Unicode that hold these scripts, which are far quicker to search for.
may_be_in = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\uaa7f\uf900-\ufaff\uff66-\uff9f"
    "\U0001aff0-\U0001b16f\U00020000-\U0003ffff]"
).search


def split(run: str, lang: str | None) -> list[str]:
    """Gap, word, gap, ..., gap. A lone character, as in a text in another script, needs no ICU."""
    if _ONE_CHARACTER.fullmatch(run):
        return ["", run, ""]
    try:
        breakers = require("icu4py.breakers", "icu")
    except UsageError as error:
        raise UsageError(
            f"{run[:20]!r} is in a script without spaces, and must be "
            f"cut into words. {error.marked}"
        ) from error
    parts = [""]
    for piece in breakers.WordBreaker(run, lang or "und"):
        if any(map(str.isalnum, piece)):
            parts += [piece, ""]
        else:
            parts[-1] += piece
    return parts
