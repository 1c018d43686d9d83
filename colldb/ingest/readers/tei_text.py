"""Which parts of a TEI, BNC or OPUS file are its text, and where its documents are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from colldb.errors import DataError
from colldb.ingest.readers import elements
from colldb.ingest.readers.files import InputFile
from colldb.ingest.readers.markup import END, START, TEXT, Event, events
from colldb.options import Reading

# Two more kinds of event. OPEN has the document's own id, if any, and its metadata.
OPEN, CLOSE = END + 1, END + 2
MAX_HELD = 1_000_000

BLOCKS = frozenset(
    "body div div1 div2 div3 div4 p ab s u head lg sp speaker stage item row cell label trailer "
    "opener closer dateline salute signed byline epigraph argument sentence".split()
)
BREAKS = frozenset(("l", "lb", "pb", "cb", "gap", "space"))
JOIN = "\x00"  # stands where <lb break="no"/> joins the halves of a word

_BODIES = ("body", "wtext", "stext")
_CONTENT = BLOCKS | {*_BODIES, "w", "pc", "c"}
_TEI = ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2")
_TEXTS = ("TEI", "TEI.2", "bncDoc")
_OTHER_TEXTS = ("text", "doc", "document")
_FRAMES = frozenset((*_TEXTS, *_OTHER_TEXTS, *_BODIES))
_LEFT_OUT = frozenset(
    "teiHeader front back note fw figDesc desc del facsimile sourceDoc standOff listApp wit "
    "witDetail cesHeader header meta".split()
)
_SETS = ("choice", "app", "rdgGrp")
_HOLD_NO_TEXT = (*_SETS, "subst")
# Of a set of alternatives, the first of the highest rank counts. All others have the rank 1.
_RANKS = {
    "corr": 2,
    "expan": 2,
    "ex": 2,
    "reg": 2,
    "lem": 2,
    "sic": 0,
    "abbr": 0,
    "am": 0,
    "orig": 0,
}
_SPECIAL = _LEFT_OUT | {*_SETS, "rdg", "seg"}
# The roots of files that come with a corpus's texts: speakers, categories, alignments.
_COMPANIONS = ("listPerson", "listOrg", "taxonomy", "cesAlign")
_VERTICAL = re.compile(r"\n(?:\S++(?:\t\S++)++\n){2}")


def joined(text: str) -> str:
    """Close up each `JOIN`, with the hyphen before it."""
    if JOIN not in text:
        return text
    *broken, last = [part.strip(" \t\r\n") for part in f"<{text}>".split(JOIN)]
    return "".join([*(part.removesuffix("-") for part in broken), last])[1:-1]


@dataclass
class Survey:
    """What must be known of a file before it is read."""

    root: str = ""
    has_words: bool = False
    has_body: bool = False  # if it has none, all of it is text
    has_text: bool = False
    is_companion: bool = False
    looks_vertical: bool = False

    @property
    def is_tei(self) -> bool:
        return self.has_body or self.root in _TEI


def survey(file: InputFile, options: Reading) -> Survey:
    """Read up to the first <w>."""
    found, wanted = Survey(), elements.document_tag(options)
    left_out, includes = 0, False
    for kind, name, _ in events(replace(file, advance=lambda amount: None), options.encoding):
        if left_out:
            left_out += (kind == START) - (kind == END)
        elif kind == TEXT:
            found.looks_vertical |= bool(_VERTICAL.match(name))
        elif kind == START:
            found.root = found.root or name
            is_wanted = wanted is not None and name.lower() == wanted
            left_out = name in _LEFT_OUT and not is_wanted
            includes |= name == "include"
            found.has_body |= name in _BODIES
            is_text = name == "text" and found.root in _TEI
            found.has_text |= found.has_body or is_wanted or is_text or name in ("s", "u", "w")
            if name == "w":
                found.has_words = True
                break
    found.is_companion = found.root in _COMPANIONS or (found.root in _TEI and includes)
    return found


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


def _edited(file: InputFile, encoding: str, wanted: str | None) -> Iterator[Event]:
    """A file's events, less what is no part of the text, and with one of each set of alternatives."""
    path, left_out, choices = [""], 0, _Alternatives()
    sets, held = choices.sets, choices.held
    for event in events(file, encoding):
        kind, name, attributes = event
        if left_out:
            left_out += (kind == START) - (kind == END)
            continue
        if kind == TEXT:
            if path[-1] in _HOLD_NO_TEXT:
                continue
        elif kind == END:
            if path.pop() in ("choice", "app"):
                sets.pop()
                if not sets:
                    yield from held
                    held.clear()
                continue
            if name == "seg" and path[-1] == "u" and wanted != "seg":
                event = (END, "p", {})
        else:
            if sets or name in _SPECIAL:
                is_alternative = bool(sets) and path[-1] in _SETS and name != "rdgGrp"
                if (
                    (name in _LEFT_OUT and name.lower() != wanted)
                    or (name == "app" and "from" in attributes)
                    or (name == "rdg" and not is_alternative)
                    or (is_alternative and not choices.admits(name))
                ):
                    left_out = 1
                    continue
                if name in ("choice", "app"):
                    choices.open(name, attributes)
                    path.append(name)
                    continue
                if name == "seg" and path[-1] == "u" and wanted != "seg":  # a speech's paragraph
                    event = (START, "p", attributes)
            path.append(name)
        if not sets:
            yield event
        elif name != "rdgGrp" or kind == TEXT:
            held.append(event)
            choices.texts += kind == TEXT and not name.isspace()
            if len(held) > MAX_HELD:
                raise DataError(
                    f"{file} has a <choice> or <app> with more than the limit of {MAX_HELD:,} "
                    "tags and texts in it. Check where it ends."
                )


def documents(file: InputFile, options: Reading, found: Survey) -> Iterator[Event]:
    """The events of the text, with OPEN before each document and CLOSE after it."""
    wanted = elements.document_tag(options)
    text = _edited(file, options.encoding, wanted)
    if wanted:
        return _chosen_elements(file, options, found, text)
    return _texts(file, found, text)


def _texts(file: InputFile, found: Survey, text: Iterator[Event]) -> Iterator[Event]:
    """A document opens with its first content, when all the elements that describe it are known."""
    metadata, described = elements.Metadata(file), list[elements.Element]()
    bodies, is_open = int(not found.has_body), False
    for event in text:
        kind, name, attributes = event
        if kind == START and name in _FRAMES:
            bodies += name in _BODIES
            described.append((name, attributes))
        if bodies and not is_open and kind != END:
            is_open = not name.isspace() if kind == TEXT else name in _CONTENT
            if is_open:
                yield OPEN, "", metadata.of(reversed(_describing(described)))
        if bodies and is_open:
            yield event
        if kind == END and name in _FRAMES:
            bodies -= name in _BODIES
            described.pop()
            is_whole = name in _TEXTS or (name in _OTHER_TEXTS and not described)
            if is_open and is_whole and not (found.has_body and bodies):
                is_open = False
                yield CLOSE, "", {}
    if is_open:
        yield CLOSE, "", {}


def _describing(frames: list[elements.Element]) -> list[elements.Element]:
    """Those that span the whole document: a <text> within another is only a part of it."""
    outermost = [frame for frame in frames if frame[0] in _OTHER_TEXTS][:1]
    return [f for f in frames if f[0] in (*_TEXTS, "wtext", "stext") or f in outermost]


def _chosen_elements(
    file: InputFile, options: Reading, found: Survey, text: Iterator[Event]
) -> Iterator[Event]:
    """Each outermost element of the name in --document-tag is a document."""
    wanted, metadata = elements.document_tag(options) or "", elements.Metadata(file)
    described: list[tuple[int, elements.Element]] = []  # open elements that have attributes
    seen: dict[str, None] = {}
    bodies, depth, opened_at = int(not found.has_body), 0, 0
    has_documents = has_outside = False
    for event in text:
        kind, name, attributes = event
        if kind == START:
            depth, bodies = depth + 1, bodies + (name in _BODIES)
            if not opened_at:
                described += [(depth, (name, attributes))] if attributes else []
                if name.lower() == wanted:
                    opened_at, has_documents = depth, True
                    own_id = attributes.get("xml:id") or attributes.get("id") or ""
                    yield OPEN, own_id, metadata.of(e for _, e in reversed(described))
                elif bodies and len(seen) < elements.MAX_FIELDS:
                    seen[name] = None
        if bodies and opened_at:
            yield event
        elif bodies and kind == TEXT and not name.isspace():
            has_outside = True
        if kind == END:
            if depth == opened_at:
                opened_at = 0
                yield CLOSE, "", {}
            if described and described[-1][0] == depth:
                described.pop()
            depth, bodies = depth - 1, bodies - (name in _BODIES)
    if has_outside and not has_documents:
        raise elements.no_such_element(file, wanted, (n for n in seen if n not in _BODIES))
    if has_outside:
        elements.report_outside(file, options)
