"""The regions of an XML text: its elements, and turns with what is known of their speakers."""

from collections import ChainMap, Counter
from dataclasses import dataclass
from functools import cached_property

from colldb.errors import bad_line
from colldb.readers.annotated import elements
from colldb.readers.files import InputFile
from colldb.readers.settings import Settings
from colldb.readers.tei import lists
from colldb.readers.tei.markup import START, line_of
from colldb.readers.tei.parts import LABEL
from colldb.readers.tei.people import People, details
from colldb.text import marks

_FRAMES = ("TEI", "TEI.2", "bncDoc", "text", "wtext", "stext")  # these give the metadata


class Speakers:
    """Describes the speakers of one file."""

    def __init__(self, file: InputFile, settings: Settings, people: People) -> None:
        self._file, self._settings, self._own = file, settings, people
        self._known: dict[tuple[str, str, int], dict[str, str]] = {}
        self._unlisted: dict[str, str] = {}  # each one's first `who`

    @cached_property
    def _shared(self) -> People:
        return lists.for_text(self._file, self._settings.encoding)

    def of(self, turn: dict[str, str]) -> dict[str, str]:
        """Where several speak at once, what is true of them all."""
        who, date = turn.get("who", ""), turn.get("when") or self._own.date
        first, *others = [self._one(name, who, date) for name in elements.names_in(who)] or [{}]
        return {k: v for k, v in first.items() if all(other.get(k) == v for other in others)}

    def _one(self, name: str, who: str, date: str) -> dict[str, str]:
        person = self._own.persons.get(name)
        if person is None:
            person = self._shared.persons.get(name)
        if person is None:
            self._unlisted.setdefault(name, who)
            return {}
        key = name, date, id(person)  # a later header may describe another of that name
        if key not in self._known:
            organisations = self._own.organisations
            if person.find("affiliation[@ref]") is not None:
                organisations = ChainMap(organisations, self._shared.organisations)
            self._known[key] = details(person, organisations, date)
        return self._known[key]

    def report(self) -> None:
        """Of a speaker who is in no list, where there is one."""
        if self._unlisted and (self._own.persons or self._shared.persons):
            name, who = next(iter(self._unlisted.items()))
            line = line_of(self._file.uncounted(), self._settings.encoding, "who", who)
            problem = f"{name[:40]!r} is in no list of persons. Such speakers have no details."
            self._settings.hint("unlisted", str(bad_line(self._file, line, problem)))


@dataclass(slots=True)
class _Open:
    name: str
    attributes: dict[str, str]
    closing: str = ""


class Regions:
    """Follows one document's elements. Marks wait for the next text, so an empty one gets none."""

    def __init__(self, speakers: Speakers) -> None:
        self._speakers = speakers
        self._open: list[_Open] = []
        self._marked = 0  # of those
        self._closings = ""
        self._counts: Counter[str] = Counter()

    def follow(self, kind: int, name: str, attributes: dict[str, str]) -> None:
        if kind == START:
            if LABEL in attributes and self._open and elements.is_turn(self._open[-1].name):
                turn = self._open[-1]
                turn.attributes = {"speaker": attributes[LABEL]} | turn.attributes
            self._open.append(_Open(name, attributes))
        elif self._open and self._open[-1].name == name:
            self._closings += self._open.pop().closing
            self._marked = min(self._marked, len(self._open))

    def due(self) -> str:
        """The marks that go before the text that comes now."""
        due, self._closings = self._closings, ""
        while self._marked < len(self._open):
            due += self._opening(self._open[self._marked])
            self._marked += 1
        return due

    def _opening(self, element: _Open) -> str:
        kind, attributes = elements.region(element.name, element.attributes)
        if kind in _FRAMES or (kind in ("body", "s") and not attributes):
            return ""
        if kind == elements.TURN:
            attributes = self._speakers.of(element.attributes) | attributes
        # Neighbours overlap where one ends and the next starts within a word.
        self._counts[kind] += 1
        key = str(self._counts[kind] % 2)
        element.closing = marks.closing(kind, key)
        return marks.opening(kind, attributes, key)
