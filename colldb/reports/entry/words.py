"""A sentence's words and the links between them, whatever gave them their annotation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

NOMINAL = ("NOUN", "PROPN", "PRON")
PARTICLES = ("prt", "compound:prt", "svp")  # their labels


@dataclass(slots=True)
class Word:
    form: str
    lemma: str  # in lower case
    pos: str  # as in Universal Dependencies, or empty
    start: int  # in a parsed text, its first character; else its address
    end: int  # its last, likewise
    head: int = -1  # a place in the sentence
    label: str = ""  # its relation to the head
    is_participle: bool = False


Sentence = Sequence[Word]


class Link(NamedTuple):
    """Two words that belong together, by their places in a sentence."""

    head: int
    kind: str  # see `relations.RELATIONS`
    dependent: int
    also: tuple[int, ...] = ()  # further words that the wording needs
