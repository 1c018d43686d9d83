"""TEI and the XML of the BNC and OPUS: running text or, where there are <w> elements, tokens."""

import re
from collections.abc import Iterator
from dataclasses import replace

from colldb.errors import DataError, flag
from colldb.readers import piece, verticals
from colldb.readers.decoding import BLOCK_BYTES
from colldb.readers.files import InputFile
from colldb.readers.piece import Collector, Piece
from colldb.readers.settings import Settings
from colldb.readers.tei.documents import (
    BLOCKS,
    CLOSE,
    JOIN,
    SURE_HYPHENS,
    is_within_word,
    joined,
    marked,
    survey,
)
from colldb.readers.tei.markup import END, START, TEXT, Event
from colldb.readers.tei.parts import BREAKS
from colldb.readers.tei.regions import Regions, Speakers
from colldb.readers.tei.tokens import Reader
from colldb.readers.text import running_text
from colldb.text import marks

# In XML that is not TEI, any element but these stands between words.
_WITHIN_WORDS = frozenset("a b i em strong span sub sup hi w c seg g corr reg expan ex add".split())
_OTHER_BLOCKS = BLOCKS | {"title", "headline", "para", "paragraph", "P", "li", "h1", "h2", "h3"}
_SPACES = re.compile(r"[ \t\r\n]+")


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    found = survey(file, settings)
    if found.is_companion and not found.has_text:
        message = (
            f"Skipped XML files that list texts, speakers or the like, such as {file}, except for "
            "what they say of speakers. Files that they include are not followed: load the folder."
        )
        settings.hint("companions", message)
        return
    if found.is_vertical and settings.input_format != "tei":
        yield from verticals.read(file, settings)
        return
    if found.has_text_in_notes:
        settings.hint("notes", f"Notes are read where they hold nearly all the text, as in {file}.")
    if not found.has_text:
        raise DataError(
            f"{file} has no <body>, <s> or <w>, so it is not a TEI, BNC or OPUS text. Name the "
            f"element that holds a document with {flag('document_tag')}, or leave the file out."
        )
    out, body = Collector(file.name), marked(file, settings, found)
    reader = Reader(out) if found.has_words else None
    speakers = Speakers(file, settings, found.people)
    for number, (_, own_id, metadata) in enumerate(body, 1):  # the events that open documents
        if number > 1 or settings.document_tag:
            out.open_document(own_id)
        out.metadata = metadata
        regions = Regions(speakers)
        if reader:
            yield from reader.document(body, regions)
            out.close_document()
            yield from out.if_full()
        else:
            out.close_document()
            (described,) = out.rest()
            closing = replace(described, content=piece.CLOSE)
            yield from running_text(_running(body, regions, is_tei=found.is_tei), closing, file)
    if reader:
        yield from out.rest()
    speakers.report()


def _running(body: Iterator[Event], regions: Regions, *, is_tei: bool) -> Iterator[str]:
    """The text up to the document's CLOSE."""
    parts = [marks.OWN_PARAGRAPHS]
    size, blocks = 0, BLOCKS if is_tei else _OTHER_BLOCKS
    for kind, content, attributes in body:
        if kind in (START, END):
            regions.follow(kind, content, attributes)
        if kind == TEXT:
            text = _SPACES.sub(" ", content)
            if text.strip() and (due := regions.due()):
                text = f" {due}{text[1:]}" if text[0] == " " else due + text
            parts.append(text)
            size += len(text)
        elif kind == CLOSE:
            break
        elif content in blocks:
            parts.append("\n\n")
        elif is_within_word(attributes):
            parts.append(JOIN)
        elif content in BREAKS:
            if kind == START or content == "l":
                is_broken = parts and parts[-1].rstrip().endswith(SURE_HYPHENS)
                parts.append(JOIN if is_broken else " ")
        elif not is_tei and content not in _WITHIN_WORDS:
            parts.append(" ")
        if size > BLOCK_BYTES and len(parts) > 1:
            yield _tidy(parts[:-1])
            parts, size = parts[-1:], 0
    yield _tidy(parts)


def _tidy(parts: list[str]) -> str:
    return joined(re.sub(r"\n[ \n]+", "\n\n", "".join(parts)))
