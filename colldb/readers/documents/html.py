"""HTML: the text that a browser shows."""

import re
from collections.abc import Iterator, Mapping

import webencodings

from colldb.errors import DataError
from colldb.readers.decoding import decoded, first_bytes
from colldb.readers.documents.nexis import document_or_articles
from colldb.readers.documents.whole import BREAK, library
from colldb.readers.files import MAX_DEPTH, InputFile
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings

_BLOCKS = (
    "address article aside blockquote body button caption center dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing "
    "main menu nav ol p pre search section summary table td text th tr ul xmp"
)
_GAPS = {
    **dict.fromkeys(_BLOCKS.split(), BREAK),
    **dict.fromkeys("input select textarea math svg iframe audio video canvas".split(), " "),
}
_UNSEEN = set(
    "title script style template noscript noframes noembed iframe audio video canvas select "
    "datalist textarea rt rp math desc metadata xml".split()
)
_EMPTY = {"wbr", "embed", "source", "track", "keygen"}  # the parser waits for their end tags
_OFTEN_UNCLOSED = set("p font span b i u a li dd dt".split()) | _EMPTY
_HIDING = re.compile(r"(?<![\w-])display\s*:\s*none", re.IGNORECASE)
_MARK_ROLES = re.compile(r"\b(?:noteref|backlink|pagebreak|page-list|landmarks)\b")
_SPACES = re.compile(r"[ \t\r\n\f]+")
_DECLARATION = re.compile(
    rb"<!--.*?(?:-->|\Z)"
    rb"|<meta\s[^<>]*?\bcharset\s*=\s*[\"']?\s*(?P<meta>[\w:.-]+)"
    rb"|\A\s*<\?xml[^<>]*?\bencoding\s*=\s*[\"'](?P<xml>[\w:.-]+)",
    re.IGNORECASE | re.DOTALL,
)
_DECLARED_WITHIN = 1 << 16  # bytes


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    return document_or_articles(file, text_of(file, settings.encoding))


def text_of(file: InputFile, encoding: str) -> str:
    """The file's own declaration gives its encoding, unless the user named one."""
    page = _Page(file)
    parser = library("lxml.etree", file).HTMLParser(target=page, huge_tree=True)
    parser.feed(" ")  # it refuses to close on nothing
    for block in decoded(file, _declared(file) if encoding == "utf-8" else encoding):
        parser.feed(block.replace("</br>", "<br>"))  # as browsers read it
    return parser.close()


def _declared(file: InputFile) -> str:
    start = first_bytes(file, _DECLARED_WITHIN)
    for found in _DECLARATION.finditer(start):
        known = webencodings.lookup((found["meta"] or found["xml"] or b"").decode())
        # A file in UTF-16 could not have said so in these bytes.
        if known and not known.name.startswith("utf-16"):
            return known.name
    return "utf-8"


class _Page:
    """Takes the parser's events, in which each start has its end."""

    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._found: list[str] = []
        self._open: list[str] = []
        self._depth = 0  # without the elements that old pages leave open
        self._unseen_at = 0  # how many elements were open once an unseen one had started
        self._preformatted = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if attributes and tag == "a" and "#" in attributes.get("href", ""):
            tag = "link within"
        is_note_mark = tag in ("sup", "link within") and self._open[-1:] == [
            "link within" if tag == "sup" else "sup"
        ]
        self._open.append(tag)
        self._depth += tag not in _OFTEN_UNCLOSED
        if self._depth > MAX_DEPTH or len(self._open) > 10 * MAX_DEPTH:
            raise DataError(
                f"{self._file} has elements nested deeper than the limit of {MAX_DEPTH:,}. "
                "Save it as text."
            )
        self._preformatted += tag == "pre"
        if self._unseen_at:
            return
        if tag == "br":
            self._found.append("\n")
        elif tag == "img":
            self._found.append(" ")
        elif tag in _GAPS:
            self._found.append(_GAPS[tag])
        if tag in _UNSEEN or is_note_mark or (attributes and _is_hidden(tag, attributes)):
            self._unseen_at = len(self._open)

    def end(self, _: str) -> None:
        if self._unseen_at == len(self._open):
            self._unseen_at = 0
        tag = self._open.pop()
        self._depth -= tag not in _OFTEN_UNCLOSED
        self._preformatted -= tag == "pre"
        if tag in _GAPS and not self._unseen_at:
            self._found.append(_GAPS[tag])

    def data(self, text: str) -> None:
        if not self._unseen_at:
            self._found.append(text if self._preformatted else _SPACES.sub(" ", text))

    def close(self) -> str:
        return "".join(self._found)


def _is_hidden(tag: str, attributes: Mapping[str, str]) -> bool:
    if tag in _EMPTY or tag in ("html", "body"):  # a script shows the page once it has loaded
        return False
    return (
        attributes.get("hidden", "until-found") != "until-found"
        or bool(_HIDING.search(attributes.get("style", "")))
        or bool(_MARK_ROLES.search(f"{attributes.get('epub:type')} {attributes.get('role')}"))
    )
