"""What kind of text a TEI, BNC or OPUS file is, and where its documents are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from colldb.errors import DataError, flag
from colldb.readers.annotated import elements
from colldb.readers.files import InputFile
from colldb.readers.settings import Settings
from colldb.readers.tei.markup import END, START, TEXT, Event
from colldb.readers.tei.parts import LABEL, Parts, edited
from colldb.readers.tei.people import People

# Two more kinds of event. OPEN has the document's own id, if any, and its metadata.
OPEN, CLOSE = END + 1, END + 2

BLOCKS = frozenset(
    "body div div1 div2 div3 div4 p ab s u head lg sp speaker stage note item row cell label trailer "
    "opener closer dateline salute signed byline epigraph argument sentence speech turn".split()
)
JOIN = "\x00"  # stands where <lb break="no"/> joins the halves of a word
SURE_HYPHENS = ("¬", "\xad")  # these end a line only within a word
_HYPHENS = ("-", "\u2010", "\u2011", "=", "⸗", "⹀", *SURE_HYPHENS)

_BODIES = ("body", "wtext", "stext")
_CONTENT = BLOCKS | {*_BODIES, "w", "pc", "c"}
_TOKENS_AND_SENTENCES = ("w", "pc", "c", "s", "sentence")
_TEI = ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2")
_TEXTS = ("TEI", "TEI.2", "bncDoc")
_OTHER_TEXTS = ("text", "doc", "document")
_FRAMES = frozenset((*_TEXTS, *_OTHER_TEXTS, *_BODIES))
_AROUND_BODIES = {name.lower() for name in (*_TEI, *_FRAMES, "group")}
# The roots of files that come with a corpus's texts: speakers, categories, alignments.
_COMPANIONS = ("listPerson", "listOrg", "particDesc", "taxonomy", "cesAlign")
_VERTICAL = re.compile(r"\n(?:\S++(?:\t\S++)++\n){2}")
# In characters of text:
_SURVEYED = 50_000
_LEAST_IN_NOTES = 40
_LEAST_LEFT_OUT = 300


def is_within_word(attributes: dict[str, str]) -> bool:
    """Of a line's or page's break."""
    return attributes.get("break") == "no" or attributes.get("type") == "inWord"


def joined(text: str) -> str:
    """Close up each `JOIN`, with the hyphen before it."""
    if JOIN not in text:
        return text
    *broken, last = [part.strip(" \t\r\n") for part in f"<{text}>".split(JOIN)]
    return "".join(
        [*(part[:-1].rstrip() if part.endswith(_HYPHENS) else part for part in broken), last]
    )[1:-1]


@dataclass
class Survey:
    """What must be known of a file before it is read."""

    root: str = ""
    has_words: bool = False
    has_body: bool = False  # if it has none, all of it is text
    has_text: bool = False
    is_companion: bool = False
    head: str = ""  # the title and credits of one of OPUS's books
    is_vertical: bool = False
    is_play: bool = False
    has_text_in_notes: bool = False
    people: People = field(default_factory=People)  # a list may follow the text

    @property
    def is_tei(self) -> bool:
        return self.has_body or self.root in _TEI


def survey(file: InputFile, settings: Settings) -> Survey:
    """Read to the end, or until there has been a <w> and some pages of text."""
    found, parts = Survey(), Parts(settings.document_element())
    includes, speeches, heads = False, 0, 0  # those that are open
    spoken = unspoken = vertical = 0
    for kind, name, _ in edited(file.uncounted(), settings.encoding, parts):
        if kind == TEXT:
            if speeches:
                spoken += len(name.strip())
            elif not heads:
                unspoken += len(name.strip())
            vertical += len(name) if _VERTICAL.match(name) else 0
            if found.has_words and parts.taken > _SURVEYED:
                break
        elif kind == END:
            speeches -= name == "sp"
            heads -= name in ("head", "trailer")
        else:
            found.root = found.root or name
            speeches += name == "sp"
            heads += name in ("head", "trailer")
            includes |= name == "include"
            if name == "body" and found.root == "text" and not found.has_body:
                found.head = parts.meta
            found.has_body |= name in _BODIES
            found.has_words |= name == "w"
            is_text = name.lower() == parts.wanted or (name == "text" and found.root in _TEI)
            found.has_text |= found.has_body or is_text or name in ("s", "u", "w")
    found.people = parts.people
    is_list = includes or parts.has_includes or bool(found.people.persons)
    found.is_companion = found.root in _COMPANIONS or (found.root in _TEI and is_list)
    found.is_play = spoken > unspoken
    found.is_vertical = 2 * vertical > parts.taken and not found.has_words
    least = max(4 * parts.taken, _LEAST_IN_NOTES) if parts.taken else 1
    found.has_text_in_notes = parts.in_marked_notes >= least
    found.has_words |= found.has_text_in_notes and parts.has_words_in_notes
    return found


def marked(file: InputFile, settings: Settings, found: Survey) -> Iterator[Event]:
    """The events of the text, with OPEN before each document and CLOSE after it."""
    parts = Parts(settings.document_element(), found.is_play, found.has_text_in_notes, found.people)
    text = edited(file, settings.encoding, parts)
    if parts.wanted:
        yield from _chosen_elements(file, settings, found, text)
        return
    yield from _texts(file, found, text, parts)
    left = parts.left.total()
    if left > parts.taken and (left >= _LEAST_LEFT_OUT or not parts.taken):
        ((name, _),) = parts.left.most_common(1)
        share = left / (left + parts.taken)
        raise DataError(
            f"{file} has {share:.0%} of its text in parts that are left out, most of it in "
            f"<{name}>. Give {flag('document_tag', name)} to read that, or "
            f"{flag('document_tag', 'body' if found.has_body else found.root)} to read the rest."
        )


def _texts(file: InputFile, found: Survey, text: Iterator[Event], parts: Parts) -> Iterator[Event]:
    """A document opens with its first content, when all the elements that describe it are known."""
    metadata, described = elements.Metadata(file), list[elements.Element]()
    bodies, is_open = int(not found.has_body), False
    outside = found.root  # the last element to start outside a body
    # OPUS has text in a <head> before its <body>.
    with_text = {*_BODIES, "s", "head"} if found.root in _OTHER_TEXTS else {*_BODIES, "s"}
    head = {"head": found.head} if found.head else {}
    waiting: list[Event] = []  # the starts of those elements in a frame that hold its first content
    for event in text:
        kind, name, attributes = event
        if kind == START:
            bodies += name in with_text
            if name in _FRAMES:
                described.append((name, attributes))
        if not bodies:
            if kind == START:
                outside = name
            elif kind == TEXT:
                parts.taken -= len(name.strip())
                parts.left[outside] += len(name.strip())
        elif not is_open and kind != END:
            is_open = not name.isspace() if kind == TEXT else name in _CONTENT
            if is_open:
                yield OPEN, "", metadata.of(reversed(_describing(described))) | head
                yield from waiting
                waiting.clear()
        if bodies and is_open:
            yield event
        elif name in _FRAMES and kind != TEXT:
            waiting.clear()
        elif kind == START and bodies and name != found.root:
            waiting.append(event)
        elif kind == END:
            del waiting[-1:]
        if kind == END:
            bodies -= name in with_text
        if kind == END and name in _FRAMES:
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
    file: InputFile, settings: Settings, found: Survey, text: Iterator[Event]
) -> Iterator[Event]:
    """Each outermost element of the name in --document-tag is a document."""
    wanted, metadata = settings.document_element() or "", elements.Metadata(file)
    described: list[tuple[int, elements.Element]] = []  # open elements that have attributes
    turns: list[Event] = []  # those that are open around the documents
    seen: dict[str, None] = {}
    bodies, depth, opened_at = int(not found.has_body), 0, 0
    has_documents = has_outside = False
    for event in text:
        kind, name, attributes = event
        if kind == START:
            depth, bodies = depth + 1, bodies + (name in _BODIES)
            if not opened_at:
                # A speech's <seg> comes twice, first as a <p>.
                if attributes and not (described and described[-1][1][1] is attributes):
                    described.append((depth, (name, attributes)))
                turns += [event] if elements.is_turn(name) else []
                if name.lower() == wanted:
                    opened_at, has_documents = depth, True
                    own_id = attributes.get("xml:id") or attributes.get("id") or ""
                    yield OPEN, own_id, metadata.of(e for _, e in reversed(described))
                    yield from turns
                    if wanted in _TOKENS_AND_SENTENCES:
                        yield event
                    continue
                if bodies and len(seen) < elements.MAX_FIELDS:
                    seen[name] = None
                if LABEL in attributes and turns:
                    turns[-1] = (START, turns[-1][1], {"speaker": attributes[LABEL]} | turns[-1][2])
        if opened_at and (bodies or wanted not in _AROUND_BODIES):
            yield event
        elif bodies and kind == TEXT and not name.isspace():
            has_outside = True
        if kind == END:
            if depth == opened_at:
                opened_at = 0
                yield CLOSE, "", {}
            if not opened_at and elements.is_turn(name):
                turns.pop()
            if described and described[-1][0] == depth:
                described.pop()
            depth, bodies = depth - 1, bodies - (name in _BODIES)
    if has_outside and not has_documents:
        raise elements.no_such_element(file, wanted, (n for n in seen if n not in _BODIES))
    if has_outside:
        elements.report_outside(file, settings)
