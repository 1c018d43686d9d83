"""The vertical files of CWB, Korp, Sketch Engine and TreeTagger: a token or a tag a line."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from colldb.errors import UsageError, bad_line, flag
from colldb.readers.annotated import columns, elements
from colldb.readers.decoding import lines
from colldb.readers.files import MAX_DEPTH, InputFile
from colldb.readers.piece import PIECE_TOKENS, Collector, Piece
from colldb.readers.settings import Settings
from colldb.readers.verticals import sample
from colldb.readers.verticals.regions import Regions
from colldb.readers.verticals.tags import COMMENT, Tag, tags_of
from colldb.readers.verticals.tokens import as_columns
from colldb.text.sentences import Sentences

_DECLARATION = re.compile(r"<!--\s*+(?:#vrt\s++)?positional[\s-]attributes:(.*)-->", re.IGNORECASE)
_SENTENCES = ("s", "sentence")
_GLUE = ("g", "glue")
_PARAGRAPHS = {"p", "paragraph", "head", "div", "posting", "text", "doc", *elements.TURNS}
_SAMPLE_LINES = 600


class _Parser:
    def __init__(
        self, file: InputFile, settings: Settings, top: Sequence[str], regions: Regions
    ) -> None:
        self.file, self.options, self.regions = file, settings, regions
        self.out, self.sentences = Collector(file.name), Sentences()
        self.are_given = settings.vrt_columns is not None
        given = str(settings.vrt_columns).split(",")
        names = given if self.are_given else sample.column_names(top)
        self.places = columns.places([name.strip().lower() for name in names])
        self.is_parlamint = names == sample.PARLAMINT
        if "word" not in self.places:
            raise UsageError(
                f"{flag('vrt_columns')} must name the word's column, as in word,pos,lemma."
            )

        self.lines: list[str] = []  # tokens that are not passed on yet
        self.glued: list[int] = []
        self.contractions: list[tuple[int, int, str]] = []  # start among the lines, size and form
        self.marks: list[tuple[int, str]] = []  # each with its place among the lines
        self.in_sentence = False
        self.has_sentence_tags = False  # in this document

        self.wanted = settings.document_element()
        self.documents = (*sample.DOCUMENTS, sample.document_element(top))
        self.metadata = elements.Metadata(file)
        self.around: dict[str, dict[str, str]] = {}  # the elements that are open, outermost first
        self.reopened: dict[str, dict[str, str]] = {}  # the same names, in the open document
        self.seen: dict[str, None] = {}  # those that were open outside a document
        self.open_tag: str | None = None  # the document's
        self.has_content = self.has_documents = self.has_outside = False

    def declare(self, number: int, declaration: str) -> None:
        if not self.are_given:
            self.flush()
            self.places = columns.places(columns.declared(self.file, number, declaration))
            self.is_parlamint = False
            if "word" not in self.places:
                problem = (
                    f"none of these columns is called word. Name them with {flag('vrt_columns')}."
                )
                raise bad_line(self.file, number, problem)

    def check(self, number: int, line: str) -> None:
        if line.count("\t") < self.places["word"]:
            problem = f"this line has no column for the word. Check {flag('vrt_columns')}."
            raise bad_line(self.file, number, problem)
        if "\t" not in line and len(self.places) > 1 and line.strip().count(" ") >= 2:
            problem = (
                "columns have tabs between them. For words alone, give "
                f"{flag('vrt_columns', 'word')}."
            )
            raise bad_line(self.file, number, problem)

    def add_contraction(self, line: str) -> None:
        words = sample.syntactic_words(line)
        if len(words) > 1:
            self.contractions.append((len(self.lines), len(words), line.partition("\t")[0]))
        self.lines += words

    def flush(self) -> None:
        if not self.lines:
            return
        if self.wanted and not self.open_tag:
            self.has_outside = True
        else:
            forms, found = as_columns(self.lines, self.places, self.glued)
            is_marked = self.has_sentence_tags or "head" in found
            first = len(self.out.tokens)
            self.out.tokens.contractions += [
                (first + at, n, form) for at, n, form in self.contractions
            ]
            self.out.tokens.marks += [(first + at, mark) for at, mark in self.marks]
            self.sentences.add(self.out.tokens, forms, found, is_marked=is_marked)
            self.has_content = True
        self.lines, self.glued, self.contractions, self.marks = [], [], [], []

    def end_sentence(self) -> None:
        self.flush()
        self.sentences.end()

    def glue(self) -> None:
        if self.lines:
            self.glued.append(len(self.lines) - 1)

    def tag(self, number: int, tag: Tag) -> None:
        name = tag.name
        if name in _GLUE:
            self.glue()
            return
        if name in _SENTENCES:
            is_start = not (tag.is_end or tag.is_empty)
            self.has_sentence_tags |= not is_start
            self.end_sentence()
        elif name in _PARAGRAPHS and not self.in_sentence:
            self.end_sentence()

        if tag.is_end:
            self.mark(self.regions.end(number, name))
            self.leave(name)
        elif name == self.wanted or (name in self.documents and not self.wanted):
            is_new = self.open_tag in (None, name)
            self.open_document(tag)
            due = "" if tag.is_empty else self.regions.start(number, tag, is_frame=is_new)
            self.mark(self.regions.open_turns() if is_new else due)
        elif not tag.is_empty:
            self.enter(number, tag)
            is_frame = name in sample.WRAPPERS and not self.open_tag
            self.mark(self.regions.start(number, tag, is_frame=is_frame))

        if name in _SENTENCES:
            self.has_sentence_tags, self.in_sentence = True, is_start

    def mark(self, mark: str) -> None:
        if mark:
            self.marks.append((len(self.lines), mark))

    def enter(self, number: int, tag: Tag) -> None:
        """Note an element that may hold documents."""
        if self.open_tag:
            if tag.name in self.around:
                self.reopened[tag.name] = tag.attributes()
            return
        if self.wanted:
            self.around[tag.name] = tag.attributes()
            if len(self.around) > MAX_DEPTH:
                problem = f"elements are nested deeper than the limit of {MAX_DEPTH:,}."
                raise bad_line(self.file, number, problem)
            if len(self.seen) < MAX_DEPTH:
                self.seen[tag.name] = None

    def leave(self, name: str) -> None:
        if name in self.reopened:
            del self.reopened[name]
        elif name == self.open_tag or name in self.around:
            self.close_document()
            self.around.pop(name, None)

    def open_document(self, tag: Tag) -> None:
        own = tag.attributes()
        self.around |= self.reopened  # they follow a document that has no end tag
        found = self.metadata.of([(tag.name, own), *reversed(self.around.items())])
        if self.open_tag in (None, tag.name):
            self.close_document()
            self.out.open_document(own.get("id") or own.get("xml:id"))
            self.open_tag, self.has_content, self.has_documents = tag.name, True, True
        self.out.metadata = found | self.out.metadata  # a <text> may stand in a <doc>

    def close_document(self) -> None:
        self.end_sentence()
        if self.has_content:
            self.out.close_document()
        self.open_tag, self.reopened, self.marks = None, {}, []
        self.has_content = self.in_sentence = self.has_sentence_tags = False

    def finish(self) -> None:
        self.close_document()
        if self.wanted and self.has_outside:
            if not self.has_documents:
                raise elements.no_such_element(self.file, self.wanted, self.seen)
            elements.report_outside(self.file, self.options)


def _without_headers(all_lines: Iterator[str]) -> Iterator[str]:
    """A tagger passes TEI's header on, which is no part of the text. Lines keep their numbers."""
    for line in all_lines:
        if "<teiHeader" in line and "<teiHeader/>" not in line:
            while "</teiHeader>" not in line:
                yield ""
                line = next(all_lines, "</teiHeader>")
            yield ""
        else:
            yield line


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    regions = Regions(file, settings, _without_headers(lines(file.uncounted(), settings.encoding)))
    remaining = _without_headers(lines(file, settings.encoding))
    top = list(islice(remaining, _SAMPLE_LINES))
    if sample.has_spaces_for_tabs(top):
        top = list(map(sample.with_tabs, top))
        remaining = map(sample.with_tabs, remaining)
    parser = _Parser(file, settings, top, regions)
    for number, line in enumerate(chain(top, remaining), 1):
        bare = line.strip("\ufeff \t")
        if not bare:
            if not parser.in_sentence:
                parser.end_sentence()
        elif bare == "<g/>":  # the commonest tag by far
            parser.glue()
        elif bare[0] == "<" and (tags := tags_of(bare)):
            for tag in tags:
                parser.tag(number, tag)
        elif bare[0] == "<" and COMMENT.fullmatch(bare):
            if found := _DECLARATION.fullmatch(bare):
                parser.declare(number, found[1])
        else:
            if parser.places["word"] or "\t" not in line:
                parser.check(number, line)
            is_full = len(parser.lines) >= PIECE_TOKENS
            if is_full:
                parser.flush()
            if parser.is_parlamint and "|" in line:
                parser.add_contraction(line)
            else:
                parser.lines.append(line.lstrip("\ufeff"))
            if not is_full:
                continue
        yield from parser.out.if_full()
    parser.finish()
    yield from parser.out.rest()
