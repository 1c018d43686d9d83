"""The regions of a vertical file, whose elements may cross, or lack a tag."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from colldb.errors import bad_line
from colldb.readers.annotated import elements
from colldb.readers.files import MAX_DEPTH, InputFile
from colldb.readers.settings import Settings
from colldb.readers.verticals.tags import Tag, tags_of
from colldb.text import marks


class _Open(NamedTuple):
    name: str
    kind: str
    has_end: bool
    opening: str
    closing: str


def _starts_without_ends(lines: Iterable[str]) -> tuple[dict[str, set[int]], set[str]]:
    """Their lines, by name. And the names that some end tag has."""
    starts: dict[str, list[int]] = defaultdict(list)
    ended = set()
    for number, line in enumerate(lines, 1):
        if "<" in line and line != "<g/>":
            for tag in tags_of(line.strip("\ufeff \t")):
                if tag.is_end:
                    ended.add(tag.name)
                    del starts[tag.name][-1:]
                elif not tag.is_empty:
                    starts[tag.name].append(number)
    return {name: set(numbers) for name, numbers in starts.items()}, ended


class Regions:
    """Gives the marks for each tag of a file. An element with no end tag ends where the next of its
    kind starts, or with an element around it."""

    def __init__(self, file: InputFile, settings: Settings, lines: Iterable[str]) -> None:
        self._file, self._settings = file, settings
        self._endless, self._ended = _starts_without_ends(lines)
        self._open: list[_Open] = []

    def start(self, number: int, tag: Tag, *, is_frame: bool) -> str:
        """A frame is a document's own element or one around it, and no region unless it is a turn."""
        kind, attributes = elements.region(tag.name, tag.attributes() if tag.rest else {})
        has_end = number not in self._endless.get(tag.name, ())
        is_region = kind == elements.TURN or not (is_frame or (kind == "s" and not attributes))
        if not has_end and is_region and kind != "s":
            if not (attributes or tag.name in self._ended or kind in (elements.TURN, "p")):
                self._report("point", number, f"<{tag.name}> is never closed, so it is no region.")
                return ""
            problem = (
                f"<{tag.name}> is not closed. Such an element ends where the next of its name "
                "starts, or with the element around it."
            )
            self._report("unclosed", number, problem)
        due = ""
        for place, earlier in enumerate(self._open):
            if earlier.kind == kind and not earlier.has_end:
                due = self._close(place)
                break
        if len(self._open) >= MAX_DEPTH:
            problem = f"elements are nested deeper than the limit of {MAX_DEPTH:,}."
            raise bad_line(self._file, number, problem)
        opening = marks.opening(kind, attributes, tag.name) if is_region else ""
        closing = marks.closing(kind, tag.name) if is_region else ""
        self._open.append(_Open(tag.name, kind, has_end, opening, closing))
        return due + opening

    def end(self, number: int, name: str) -> str:
        for place in reversed(range(len(self._open))):
            if self._open[place].name == name:
                return self._close(place)
        if name not in ("s", "sentence"):  # some files only end their sentences
            self._report("stray", number, f"</{name}> closes nothing. Such a tag opens no region.")
        return ""

    def open_turns(self) -> str:
        """For a document that starts within them."""
        return "".join(each.opening for each in self._open if each.kind == elements.TURN)

    def _close(self, place: int) -> str:
        closed, *inner = self._open[place:]
        self._open[place:] = [each for each in inner if each.has_end]
        return "".join(each.closing for each in inner if not each.has_end) + closed.closing

    def _report(self, topic: str, number: int, problem: str) -> None:
        self._settings.hint(f"{topic} tag", str(bad_line(self._file, number, problem)))
