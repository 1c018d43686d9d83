"""The vertical files of CWB and Sketch Engine: a token or a tag a line."""

import html
import re
from collections.abc import Iterator

from colldb.errors import UsageError, bad_line
from colldb.ingest.readers.decoding import lines
from colldb.ingest.readers.files import InputFile
from colldb.ingest.readers.piece import PIECE_TOKENS, Collector, Piece
from colldb.ingest.text.stream import ATTRIBUTE
from colldb.options import Reading

_ATTRIBUTE = re.compile(r"""([^\s=<>"']+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""")
_TAG = re.compile(r"<(/?)([A-Za-z_][\w.:-]*)( [^\t]*?)?(/?)>")
_ENTITY = re.compile(r"&#?\w{1,30};")
_DOCUMENTS = ("text", "doc")
_SENTENCES = ("s", "sentence")
_ROLES = {
    "word": "word",
    "form": "word",
    "pos": "pos",
    "tag": "pos",
    "lemma": "lemma",
    "deprel": "relation",
}
# These names skip a column: the view `tokens`, or CQL, has its own use for most of them.
_SKIPPED = (
    "",
    "_",
    "-",
    "document",
    "position",
    "sentence",
    "head",
    "cased_lemma",
    "lc",
    "lemma_lc",
)
_NO_VALUE = ("", "_", "<unknown>")


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text) if "&" in text else text


def _places(columns: str) -> dict[str, int]:
    """Where each of the stream's columns stands in a line."""
    given = [name.strip().lower() for name in columns.split(",")]
    names = [None if name in _SKIPPED else _ROLES.get(name, ATTRIBUTE + name) for name in given]
    if "word" not in names:
        raise UsageError("--vrt-columns must name the word's column, as in word,pos,lemma.")
    return {name: names.index(name) for name in names if name}


class _Parser:
    def __init__(self, file: InputFile, columns: str) -> None:
        self.file, self.out = file, Collector(file.name)
        self.places = _places(columns)
        self.rows: list[list[str]] = []
        self.glued: list[int] = []
        self.continues = False
        self.in_sentence = False
        self.document_tag: str | None = None  # of the outermost one that is open
        self.has_content = False

    def flush(self, *, ends_sentence: bool = True) -> None:
        if self.rows:
            columns: dict[str, list[str | None]] = {
                name: [_unescaped(row[i]) if i < len(row) else "" for row in self.rows]
                for name, i in self.places.items()
            }
            forms = columns.pop("word")
            columns = {k: [None if v in _NO_VALUE else v for v in c] for k, c in columns.items()}
            if self.glued:
                columns["space"] = [None] * len(forms)
                for place in self.glued:
                    columns["space"][place] = ""
            self.out.tokens.add(forms, self.continues, None, **columns)
            self.rows, self.glued, self.continues = [], [], True
        self.continues = self.continues and not ends_sentence

    def close_document(self) -> None:
        self.flush()
        if self.has_content:
            self.out.close_document()
        self.document_tag, self.has_content, self.in_sentence = None, False, False

    def tag(self, is_end: bool, name: str, attributes: str, is_empty: bool) -> None:
        if name == "g" and self.rows:
            self.glued.append(len(self.rows) - 1)
        elif name in _SENTENCES or (name == "p" and not self.in_sentence):
            self.flush()
            self.in_sentence = name != "p" and not (is_end or is_empty)
        elif name in _DOCUMENTS and not is_end:
            found = _ATTRIBUTE.findall(attributes)
            metadata = {key: _unescaped("".join(values)) for key, *values in found}
            if self.document_tag in (None, name):
                self.close_document()
                self.out.open_document(metadata.get("id"))
                self.document_tag, self.has_content = name, True
            self.out.metadata = metadata | self.out.metadata
        elif name == self.document_tag:
            self.close_document()

    def token(self, number: int, line: str) -> None:
        row = [field.strip(" ") for field in line.split("\t")]
        if len(row) <= self.places["word"]:
            problem = "this line has no column for the word. Check --vrt-columns."
            raise bad_line(self.file, number, problem)
        if len(row) == 1 and len(self.places) > 1 and line.strip().count(" ") >= 2:
            problem = "columns have tabs between them. For words alone, give --vrt-columns word."
            raise bad_line(self.file, number, problem)
        if len(self.rows) >= PIECE_TOKENS:
            self.flush(ends_sentence=False)
        self.rows.append(row)
        self.has_content = True


def read(file: InputFile, options: Reading) -> Iterator[Piece]:
    parser = _Parser(file, options.vrt_columns or "word,pos,lemma")
    for number, line in enumerate(lines(file, options.encoding), 1):
        bare = line.strip("\ufeff \t")
        if not bare:
            parser.flush(ends_sentence=not parser.in_sentence)
        elif bare[0] == "<" and (found := _TAG.fullmatch(bare)):
            parser.tag(bool(found[1]), found[2].lower(), found[3] or "", bool(found[4]))
        elif not re.fullmatch(r"<[?!][^\t]*>", bare):
            parser.token(number, line)
        yield from parser.out.if_full()
    parser.close_document()
    yield from parser.out.rest()
