"""XLIFF 1.2 and 2, and the dialects of Trados and memoQ. Each segment is a unit."""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple
from xml.etree.ElementTree import Element

from colldb.readers.files import InputFile
from colldb.readers.memories import units
from colldb.readers.memories.inline import MEMOQ, text_of
from colldb.readers.memories.trees import XML_LANG, local, namespace, trees
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings

# How the states start in which a target is not yet a translation.
_UNSURE = (
    *("new", "needs-", "initial", "fuzzy-match", "mt-sugg", "tm-sugg"),
    *("Draft", "Rejected"),  # Trados's, and then memoQ's
    *("NotStarted", "PreTranslated", "MachineTranslated", "Assembled", "PartiallyEdited", "Edited"),
)


class _Segment(NamedTuple):
    source: str
    target: str
    state: str


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    return units.pieces(file, _units(file, settings))


def _units(file: InputFile, settings: Settings) -> Iterator[units.Unit]:
    checked = cache(partial(units.checked_code, file, settings))

    def code(unit: Element, side: str, named: str | None) -> str:
        own = unit.find(namespace(unit) + side)
        if found := named or (own is not None and own.get(XML_LANG)):
            return checked(found)
        raise units.bad_xml(
            file,
            settings,
            rf"<file\b(?![^>]*{side}-language\s*=\s*.\w)",
            f'the {side} language is not named. Add {side}-language="fr" or the like to <file>; '
            "in XLIFF 2, srcLang and trgLang to <xliff>.",
        )

    for around, elements in trees(file, settings.encoding, "xliff", ("file", "body", "group")):
        outer = {name: value for element in around for name, value in element.items()}
        source = outer.get("source-language") or outer.get("srcLang")
        target = outer.get("target-language") or outer.get("trgLang")
        for unit in elements:
            segments = _SEGMENTS.get(local(unit))
            if not segments or unit.get("translate", outer.get("translate")) == "no":
                continue
            metadata = _metadata(unit, outer.get("original"))
            for segment in segments(unit, namespace(unit)):
                translation = segment.target.strip()
                if translation and segment.state.startswith(_UNSURE):
                    units.tell_of_unsure(file, settings)
                    translation = ""
                if translation or segment.source.strip():
                    texts = units.with_translation(
                        settings,
                        (code(unit, "source", source), segment.source),
                        (translation and code(unit, "target", target), translation),
                    )
                    yield texts, metadata | {"state": segment.state} if segment.state else metadata


def _metadata(unit: Element, original: str | None) -> dict[str, str]:
    metadata: dict[str, str] = {}
    units.add(metadata, "id", unit.get("id"))
    units.add(metadata, "resname", unit.get("resname") or unit.get("name"))
    units.add(metadata, "original", original)
    for child in unit:
        if (name := local(child)) == "note":
            units.add(metadata, name, child.text)
        elif name in ("notes", "context-group", "prop-group", "metadata"):
            for part in child.iter():
                kind = part.get("context-type") or part.get("prop-type") or part.get("type")
                units.add(metadata, (kind or local(part)).lower(), part.text)
    return metadata


def _text(element: Element | None) -> str:
    return "" if element is None else text_of(element)


def _of_version_1(unit: Element, prefix: str) -> Iterator[_Segment]:
    target = unit.find(prefix + "target")
    state = "" if target is None else target.get("state") or target.get("state-qualifier", "")
    state = state or unit.get(MEMOQ + "status", "")
    if unit.get("approved") == "yes" and state.startswith(_UNSURE):
        state = "approved"
    sources, targets = _marked(unit.find(prefix + "seg-source"), prefix), _marked(target, prefix)
    if (
        not sources
        or not targets.keys() <= sources.keys()
        or (not targets and _text(target).strip())
    ):
        yield _Segment(_text(unit.find(prefix + "source")), _text(target), state)
        return
    # Trados gives each segment a state. One that has none may hold a copy of its source.
    states = {seg.get("id"): seg.get("conf") for seg in unit.iterfind("{*}seg-defs/{*}seg")}
    for mid, text in sources.items():
        translation, key = targets.get(mid, ""), mid.replace("_x0020_", " ")
        is_copy = key in states and translation == text
        yield _Segment(text, translation, states.get(key) or ("new" if is_copy else state))


def _marked(side: Element | None, prefix: str) -> dict[str, str]:
    """The text of each segment that is marked in it, by its id."""
    marks = () if side is None else side.iter(prefix + "mrk")
    segments = (mark for mark in marks if mark.get("mtype") == "seg")
    return {mark.get("mid", str(at)): text_of(mark) for at, mark in enumerate(segments)}


def _of_version_2(unit: Element, prefix: str) -> Iterator[_Segment]:
    for segment in unit.findall(prefix + "segment"):
        source, target = (_text(segment.find(prefix + side)) for side in ("source", "target"))
        yield _Segment(source, target, segment.get("state", ""))


_SEGMENTS = {"trans-unit": _of_version_1, "unit": _of_version_2}
