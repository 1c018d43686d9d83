"""A concordance's lines as running text."""

import regex

_JOINS_NEXT = regex.compile(r"[^s\W]['’]$|[(\[“„¿¡]$|\w-$|--$|[\p{Han}\p{Hiragana}\p{Katakana}，]$")
_JOINS_LAST = regex.compile(r"[.,;:!?)\]”…。，、]|['’-]\w|--|[\p{Han}\p{Hiragana}\p{Katakana}]")


def running(left: str, match: str, right: str) -> str:
    """The match stands in brackets. A line's columns have no space at their ends, so the marks
    there tell where one belongs."""
    before = "" if _JOINS_NEXT.search(left) else " "
    after = "" if _JOINS_LAST.match(right) else " "
    return f"{left}{before}[{match}]{after}{right}".strip()
