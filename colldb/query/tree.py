"""The tree that every query becomes, whichever language it was written in."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

from colldb.query.items import Spelling

OWN = ""  # as an attribute's name: the layer that the query runs on


@dataclass(frozen=True)
class Attribute:
    """A value of the token that is being tested, or of a labelled one; or of its head's."""

    name: str  # as --layer has it: form, word, lemma, cased_lemma, pos, deprel...
    label: str | None = None
    heads: int = 0  # steps up from that token


@dataclass(frozen=True)
class Regex:
    """The whole value fits a regular expression."""

    attribute: Attribute
    pattern: str
    ignores_case: bool = False
    ignores_accents: bool = False
    is_literal: bool = False


@dataclass(frozen=True)
class Spelt:
    """The value is one of an item's words or tags, as the layer would spell them."""

    attribute: Attribute
    spellings: tuple[Spelling, ...]


@dataclass(frozen=True)
class Same:
    one: Attribute
    other: Attribute


@dataclass(frozen=True)
class Contraction:
    """The token is the first of `size` that are written as one word, such as du."""

    term_id: int
    size: int


@dataclass(frozen=True)
class Placed:
    """A token has this label, as one in an optional part may not."""

    label: str


@dataclass(frozen=True)
class Not:
    condition: "Condition"


@dataclass(frozen=True)
class And:
    conditions: tuple["Condition", ...]


@dataclass(frozen=True)
class Or:
    conditions: tuple["Condition", ...]


@dataclass(frozen=True)
class Head:
    token: "Token"


@dataclass(frozen=True)
class Dependent:
    """Some dependent of the token fits."""

    token: "Token"


@dataclass(frozen=True)
class Valued:
    """A region's attribute fits a regular expression."""

    name: str
    pattern: str
    ignores_case: bool = False
    ignores_accents: bool = False
    is_literal: bool = False


@dataclass(frozen=True)
class InWhole:
    """The token belongs to a whole whose last token has a label. If it is the first, it places that."""

    label: str
    opening: "Regions | Query | None" = None


OfAToken = Regex | Spelt | Same | Contraction | Placed | Head | Dependent | InWhole
Condition = OfAToken | Valued | Not | And | Or


@dataclass(frozen=True)
class Token:
    condition: Condition | None = None  # None: any token
    label: str | None = None


@dataclass(frozen=True)
class SentenceEdge:
    is_start: bool


@dataclass(frozen=True)
class Gap:
    """The text between the tokens at this place holds a regular expression."""

    pattern: str
    sign: str  # a character of each such text


@dataclass(frozen=True)
class Regions:
    kind: str
    condition: Condition | None = None


@dataclass(frozen=True)
class RegionEdge:
    regions: Regions
    is_start: bool


@dataclass(frozen=True)
class Whole:
    """All the tokens of one region, or of one hit of another query."""

    source: "Regions | Query"


@dataclass(frozen=True)
class WholeEnds:
    """The whole whose last token has this label ends here."""

    label: str


Edge = SentenceEdge | RegionEdge | WholeEnds | Gap  # these take no token


@dataclass(frozen=True)
class Series:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Choice:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Repeat:
    part: "Node"
    least: int
    most: int | None  # None: any number


@dataclass(frozen=True)
class Cuts:
    """The ways to cut a text into tokens: any chain of pieces from place 0 to `length`. A piece is
    where it starts, where it ends, and its token or gap, or None if it asks for neither."""

    pieces: tuple[tuple[int, int, Token | Gap | None], ...]
    length: int


Node = Token | Edge | Whole | Series | Choice | Repeat | Cuts


@dataclass(frozen=True)
class Filter:
    """A match lies within one of some wholes, or else contains one."""

    source: "Regions | Query"
    is_within: bool
    is_negated: bool


@dataclass(frozen=True)
class Query:
    root: Node
    text: str  # as results name it
    constraint: Condition | None = None  # between labels, on a whole match
    within_sentence: bool = False
    filters: tuple[Filter, ...] = ()


def walk(part: Any) -> Iterator[Any]:
    """A part of a tree, and all that is below it."""
    if isinstance(part, tuple):
        for each in part:
            yield from walk(each)
    elif is_dataclass(part):
        yield part
        for field in fields(part):
            yield from walk(getattr(part, field.name))


def labels_in(part: Any) -> list[str]:
    return list(dict.fromkeys(t.label for t in walk(part) if isinstance(t, Token) and t.label))


def open_tokens(query: Query) -> list[Token]:
    """A query's tokens, if it is only a row of any tokens, such as X Y."""
    if query.constraint is not None or query.filters or not isinstance(query.root, Series):
        return []
    tokens = [p for p in query.root.parts if isinstance(p, Token) and p.condition is None]
    return tokens if len(tokens) == len(query.root.parts) else []


def narrowed(part: Any, label: str, condition: Condition) -> Any:
    """The same tree, in which the tokens of one label must pass a further condition."""
    if isinstance(part, tuple):
        return tuple(narrowed(each, label, condition) for each in part)
    if not is_dataclass(part) or isinstance(part, type):
        return part
    below = {f.name: narrowed(getattr(part, f.name), label, condition) for f in fields(part)}
    if isinstance(part, Token) and part.label == label:
        own = below["condition"]
        below["condition"] = condition if own is None else And((condition, own))
    return replace(part, **below)
