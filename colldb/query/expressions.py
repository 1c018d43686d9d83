"""Rewrites CQL's regular expressions, so that they mean here what they do in CQP."""

import re
from collections.abc import Iterator, Mapping

# What RE2, DuckDB's engine, lacks in return for never taking long: lookaround and references back;
# and outside ASCII, \b, \B, and \W or \D in brackets.
needs_backtracking = re.compile(
    r"\(\?<?[=!]|(?<!\\)(?:\\\\)*\\[1-9bB]|\[[^][]*\\[WD]|\[:\^word:\]"
).search
# RE2 takes these for ASCII alone, and CQP does not.
_CLASSES = {
    r"\w": r"\pL\pM\pN_",
    r"\d": r"\p{Nd}",
    "[:word:]": r"\pL\pM\pN_",
    "[:alpha:]": r"\pL\pM",
    "[:^alpha:]": r"\pN\pP\pS\pZ\pC",
    "[:alnum:]": r"\pL\pM\pN",
    "[:^alnum:]": r"\pP\pS\pZ\pC",
    "[:digit:]": r"\p{Nd}",
    "[:^digit:]": r"\P{Nd}",
    "[:upper:]": r"\p{Lu}",
    "[:^upper:]": r"\P{Lu}",
    "[:lower:]": r"\p{Ll}",
    "[:^lower:]": r"\P{Ll}",
    "[:punct:]": r"\pP\pS",
    "[:^punct:]": r"\pL\pM\pN\pZ\pC",
}
_PART = re.compile(
    r"""
      \[:\^?\w+:\] | \[\^?\]?                          # a named class; the start of another
    | \\[pPxN]\{[^}]*\} | \\[pP]. | \\x\w\w | \\Q.*?\\E | \\.
    | \(\?(?:P?<\w+>|P=\w+|[a-zA-Z-]+)                 # a group's name or flags
    | \{,\d+\} | .
    """,
    re.VERBOSE | re.DOTALL,
)


def _parts(pattern: str) -> Iterator[tuple[str, bool]]:
    """Each character, escape or name, and whether it stands in square brackets."""
    is_in_class = False
    for part in _PART.findall(pattern):
        yield part, is_in_class
        if part[0] == "[" and not is_in_class:
            is_in_class = not part.startswith("[:")
        elif part in ("]", "[]", "[^]"):
            is_in_class = False


def as_spelt(pattern: str, respellings: Mapping[str, list[str]]) -> str:
    """The pattern, in which some characters also stand for their other spellings. In square
    brackets, a letter keeps its case."""
    spelt: list[str] = []
    opening = 0  # of the last square brackets
    for part, is_in_class in _parts(pattern):
        character = part if part.isascii() else part.removeprefix("\\")
        others = respellings.get(character, [])
        if not is_in_class:
            opening = len(spelt)
            spelt.append(
                f"(?:{'|'.join([character, *map(re.escape, others)])})" if others else part
            )
            continue
        if not character.isupper():
            # At the front, they break no range.
            spelt[opening] += "".join(re.escape(other) for other in others if len(other) == 1)
        # A hyphen that was at the front is no longer so.
        spelt.append(r"\-" if part == "-" and len(spelt) == opening + 1 else part)
    return "".join(spelt)


def for_re2(pattern: str) -> str:
    parts = []
    for part, is_in_class in _parts(pattern):
        if part in _CLASSES:
            part = _CLASSES[part] if is_in_class else f"[{_CLASSES[part]}]"
        elif part in (r"\W", r"\D") and not is_in_class:
            part = f"[^{_CLASSES[part.lower()]}]"
        elif part[0] == "\\" and len(part) == 2 and not part.isascii():
            part = part[1:]
        elif part.startswith("{,") and not is_in_class:
            part = "{0" + part[1:]
        parts.append(part)
    return "".join(parts)
