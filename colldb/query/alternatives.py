"""Joins alternatives into one regular expression, so that the vocabulary is searched once for all."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from colldb.query.tree import And, Choice, Condition, Node, Not, Or, Regex, Token

Part = TypeVar("Part")

# These are valid, and mean the same beside others. With a letter or digit that they cannot do without,
# they also never ask for punctuation, which has a message of its own.
_is_simple = re.compile(r"(?:[^][\\*+?(){}|^$][*+?]?)+").fullmatch
_needs_a_letter = re.compile(r"[^\W_](?![*?])").search


def choice(parts: Iterable[Node]) -> Node:
    """`"a" | "b"` as `"a|b"`."""
    few = _joined(
        parts, lambda p: p.condition if isinstance(p, Token) and not p.label else None, Token
    )
    return few[0] if len(few) == 1 else Choice(few)


def any_of(parts: Iterable[Condition]) -> Condition:
    few = _joined(parts, lambda part: part, lambda regex: regex)
    return few[0] if len(few) == 1 else Or(few)


def all_of(parts: Iterable[Condition]) -> Condition:
    """`word!="a" & word!="b"` as `word!="a|b"`."""
    few = _joined(parts, lambda part: part.condition if isinstance(part, Not) else None, Not)
    return few[0] if len(few) == 1 else And(few)


def _joined(
    parts: Iterable[Part], inside: Callable[[Part], object], around: Callable[[Regex], Part]
) -> tuple[Part, ...]:
    """Those whose expressions differ only in their patterns take the place of the first of them."""
    kept: list[Part] = []
    alike: dict[Regex, tuple[int, list[str]]] = {}
    for part in parts:
        regex = inside(part)
        if isinstance(regex, Regex) and _can_join(regex):
            kind = replace(regex, pattern="", is_literal=False)
            place, patterns = alike.setdefault(kind, (len(kept), []))
            patterns.append(regex.pattern)
            if place < len(kept):
                continue
        kept.append(part)
    for kind, (place, patterns) in alike.items():
        if len(patterns) > 1:
            kept[place] = around(replace(kind, pattern="|".join(patterns)))
    return tuple(kept)


def _can_join(regex: Regex) -> bool:
    pattern = regex.pattern
    if pattern in ("PUNCT", "punct") or (regex.is_literal and set(pattern) & set(".*+?")):
        return False
    return bool(_is_simple(pattern) and _needs_a_letter(pattern))
