"""Signs such as those of `#tea`, `$5` and `C++`. They take no position, but stand in the gaps
between tokens, where a query looks for them."""

import re

import regex

from colldb.query.tree import Gap

_SIGN = r"[\p{Sc}\p{Sm}\p{So}#%&*@§¶†‡‰‱′″٪＃％＆＠]\p{M}*"
_SIGNS = regex.compile(rf"(?s){_SIGN}(?:.*{_SIGN})?")
_OPENING = regex.compile(r"(?<![-.])[-.]$")  # as in -5 and .NET

is_sign = regex.compile(_SIGN).match


def gap_of(text: str, *, follows_word: bool, precedes_word: bool, is_spaced: bool) -> Gap | None:
    """What a query's text between two words asks of a gap. Mere punctuation asks for nothing. Unless
    the corpus `is_spaced` as it was written, a sign need not touch its word."""
    found = _SIGNS.search(text)
    if not found and precedes_word and not follows_word:
        found = _OPENING.search(text)
    if not found:
        return None
    space = r"[\s\pZ]*"
    start = "" if is_spaced else space
    signs = found[0].split() if is_spaced else "".join(found[0].split())
    pattern = space.join(map(_literal, signs))
    # A sign that touches a word is all there is of it: C+ is not C++.
    touches_last = follows_word and found.start() == 0
    touches_next = precedes_word and found.end() == len(text)
    if touches_last:
        pattern = f"^{start}{pattern}"
    elif touches_next:
        pattern = f"(?:^|[^{_literal(found[0][0])}]){pattern}"
    if touches_next:
        pattern += f"{start}$"
    elif touches_last:
        pattern += f"(?:$|[^{_literal(found[0][-1])}])"
    return Gap(pattern, found[0][0])


def _literal(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)
