"""Which parts of a TEI, BNC or OPUS file are its text."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from colldb.errors import DataError
from colldb.readers.files import InputFile
from colldb.readers.tei.markup import END, START, TEXT, Event, events
from colldb.readers.tei.people import DESCRIPTIONS, People, tree_of

MAX_HELD = 1_000_000
LABEL = "#label"  # of the <gap> that stands for a <speaker>

BREAKS = frozenset(("l", "lb", "pb", "cb", "gap", "space", "figure"))

# These have words on either side, which they keep apart.
_BETWEEN_WORDS = frozenset(
    "speaker stage move sound camera view tech pause vocal kinesic incident shift "
    "formula math notatedMusic binaryObject".split()
)
# Someone wrote these as part of the work, so a file that is mostly one of them is in doubt.
_PARATEXT = frozenset("front back note speaker stage castList set del".split())
_LEFT_OUT = (_BETWEEN_WORDS | _PARATEXT).union(
    "teiHeader fw figDesc desc svg facsimile sourceDoc standOff listApp wit witDetail spanGrp "
    "interpGrp index metamark cesHeader header meta".split()
)
# Outside TEI, these may well be text: a rhetorical <move>, or all that a <speaker> says.
_ONLY_IN_TEI = frozenset("speaker move sound camera view tech incident shift index set".split())
_TEI_ROOTS = ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2", "bncDoc")
_WITH_PEOPLE = ("teiHeader", "header", "standOff", "front", "back", "castList")
_PLAYS_OWN = ("head", "trailer")  # Act 1, Scene 2
_SETS = ("choice", "app", "rdgGrp")
_HOLD_NO_TEXT = (*_SETS, "subst")
# Of a set of alternatives, the first of the highest rank counts. All others have the rank 1.
_RANKS = {
    **dict.fromkeys(("corr", "expan", "ex", "reg", "lem"), 2),
    **dict.fromkeys(("sic", "abbr", "am", "orig"), 0),
}
_SPECIAL = _LEFT_OUT | {*_SETS, "rdg", "seg", *_PLAYS_OWN}


@dataclass
class Parts:
    """What to take of one file, and how many characters were taken and left."""

    wanted: str | None = None  # the element in --document-tag, which is never left out
    is_play: bool = False
    has_text_in_notes: bool = False
    people: People = field(default_factory=People)  # from the parts that are left out
    taken: int = 0
    left: Counter[str] = field(default_factory=Counter)  # of the paratext, by its element
    in_marked_notes: int = 0  # of those left: in a note's paragraphs or tagged words
    has_words_in_notes: bool = False
    has_includes: bool = False  # in those parts
    meta: str = ""  # what the first <meta> says

    def leaves_out(self, name: str, path: list[str]) -> bool:
        if name.lower() == self.wanted:
            return False
        if name in _PLAYS_OWN:
            return self.is_play
        if name in _ONLY_IN_TEI:
            return path[-1] in ("sp", "u") or any(above in _TEI_ROOTS for above in path[:3])
        return name in _LEFT_OUT and not (name == "note" and self.has_text_in_notes)

    def pass_over(self, name: str, rest: Iterator[Event]) -> str:
        """Read to the end of the element that has just started. Returns a label's text."""
        depth, size, inner, said = 1, 0, set(), []
        if name == "teiHeader":
            self.people.date = ""
        for kind, content, attributes in rest:
            if kind == TEXT:
                size += len(content.strip())
                said += [content] if name in ("meta", "speaker") else []
            elif kind == START and content in DESCRIPTIONS and name in _WITH_PEOPLE:
                tree = tree_of(content, attributes, rest)
                size += sum(len(text.strip()) for text in tree.itertext())
                self.people.read(tree)
            elif kind == START:
                depth += 1
                inner.add(content)
            elif not (depth := depth - 1):
                break
        if name == "meta":
            self.meta = self.meta or " ".join(" ".join(said).split())
        self.has_includes |= "include" in inner
        if name in _PARATEXT:
            self.left[name] += size
        if name == "note" and inner & {"p", "ab", "l", "s", "w"}:
            self.in_marked_notes += size
            self.has_words_in_notes |= "w" in inner
        return " ".join("".join(said).split()).rstrip(".:, ") if name == "speaker" else ""


@dataclass(slots=True)
class _Set:
    """An open <choice> or <app>."""

    start: int  # of its best alternative so far, among the held events
    texts_before: int
    takes_readings: bool
    rank: int = -1


class _Alternatives:
    """Holds back the events in a <choice> or <app>, until it is known which of them count."""

    def __init__(self) -> None:
        self.sets: list[_Set] = []
        self.held: list[Event] = []
        self.texts = 0  # among those

    def open(self, name: str, attributes: dict[str, str]) -> None:
        # Where an <app> only names its place, the base text stands outside it.
        self.sets.append(_Set(len(self.held), self.texts, name != "app" or "loc" not in attributes))

    def admits(self, name: str) -> bool:
        """Whether an alternative is the best so far. If so, the one before it is dropped."""
        best, rank = self.sets[-1], _RANKS.get(name, 1)
        if name in BREAKS or (name == "rdg" and not best.takes_readings):
            return False
        if rank < best.rank or (rank == best.rank and self.texts > best.texts_before):
            return False
        del self.held[best.start :]
        best.rank, self.texts = rank, best.texts_before
        return True


def edited(file: InputFile, encoding: str, parts: Parts) -> Iterator[Event]:
    """A file's events, less what is no part of the text, and with one of each set of alternatives."""
    path, choices, remaining = [""], _Alternatives(), events(file, encoding)
    sets, held = choices.sets, choices.held
    for event in remaining:
        kind, name, attributes = event
        is_paragraph = False  # as a speech's <seg> is
        if kind == TEXT:
            if path[-1] in _HOLD_NO_TEXT:
                continue
            parts.taken += len(name.strip())
        elif kind == END:
            if path.pop() in ("choice", "app"):
                sets.pop()
                if not sets:
                    yield from held
                    held.clear()
                continue
            is_paragraph = name == "seg" and path[-1] == "u" and parts.wanted != "seg"
        else:
            if sets or name in _SPECIAL:
                is_alternative = bool(sets) and path[-1] in _SETS and name != "rdgGrp"
                if (
                    parts.leaves_out(name, path)
                    or (name == "app" and "from" in attributes)
                    or (name == "rdg" and not is_alternative)
                    or (is_alternative and not choices.admits(name))
                ):
                    if label := parts.pass_over(name, remaining):
                        attributes = attributes | {LABEL: label}
                    if name in _BETWEEN_WORDS and not is_alternative:
                        gap: list[Event] = [(START, "gap", attributes), (END, "gap", {})]
                        if sets:
                            held += gap
                        else:
                            yield from gap
                    continue
                if name in ("choice", "app"):
                    choices.open(name, attributes)
                    path.append(name)
                    continue
                is_paragraph = name == "seg" and path[-1] == "u" and parts.wanted != "seg"
            path.append(name)
        if is_paragraph:
            both = [(START, "p", attributes), event] if kind == START else [event, (END, "p", {})]
            if sets:
                held += both
            else:
                yield from both
        elif not sets:
            yield event
        elif name != "rdgGrp" or kind == TEXT:
            held.append(event)
            choices.texts += kind == TEXT and not name.isspace()
            if len(held) > MAX_HELD:
                raise DataError(
                    f"{file} has a <choice> or <app> with more than the limit of {MAX_HELD:,} "
                    "tags and texts in it. Check where it ends."
                )
