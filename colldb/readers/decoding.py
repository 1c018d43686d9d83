"""Bytes to text, for every reader."""

import codecs
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain

import webencodings

from colldb.errors import UsageError, bad_line, flag
from colldb.readers.files import InputFile

BLOCK_BYTES = 1 << 20
MAX_LINE = 64_000_000
START_BYTES = 16_000
_UTF_32 = (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)
_UTF_16 = {b"<\0": "utf-16le", b"\0<": "utf-16be"}  # XML with no byte order mark
_XML = re.compile(rb"""\A\s*<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)""")


def encoding_named(name: str) -> webencodings.Encoding:
    """By a browser's name for it, or by Python's."""
    with suppress(LookupError, ValueError):
        python_name = None if webencodings.lookup(name) else codecs.lookup(name).name
        if found := webencodings.lookup(python_name or name):
            return found
    raise UsageError(f"There is no encoding named {name!r}. Try utf-8, latin1 or utf-16.")


def _text(blocks: Iterator[bytes], encoding: str, errors: str) -> Iterator[str]:
    usual = encoding_named(encoding)
    first = next(blocks, b"")
    if first.startswith(_UTF_32):  # browsers have none, and take its mark for that of UTF-16
        return codecs.iterdecode(chain([first], blocks), "utf-32", errors)
    return webencodings.iter_decode(chain([first], blocks), usual, errors)[0]


def first_bytes(file: InputFile, size: int) -> bytes:
    with closing(file.uncounted().blocks(size)) as blocks:
        return next(blocks, b"")


def content_of(file: InputFile) -> bytes:
    return b"".join(file.blocks(BLOCK_BYTES))


def well_formed(text: str) -> str:
    """JSON and Python can hold half of a surrogate pair, as in a tweet that was cut short."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def is_utf_32(file: InputFile) -> bool:
    return first_bytes(file, 4) in _UTF_32


def declared_encoding(file: InputFile, named: str, pattern: re.Pattern[bytes] = _XML) -> str:
    """The one that a file declares, unless the user named another than the default."""
    if named != "utf-8":
        return named
    start = first_bytes(file, START_BYTES)
    if start[:2] in _UTF_16:
        return _UTF_16[start[:2]]
    name = found[1].decode() if (found := pattern.search(start)) else named
    with suppress(UsageError):  # such as CHARSET, in a template
        # What could be read as ASCII is not UTF-16, whatever it says.
        return named if encoding_named(name).name.startswith("utf-16") else name
    return named


def start_of(file: InputFile, encoding: str) -> str:
    """The first pages, to tell what the file is. Bad bytes are left for its reader to report."""
    text = "".join(_text(iter([first_bytes(file, START_BYTES)]), encoding, "replace"))
    return (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).lstrip()


def decoded(file: InputFile, encoding: str) -> Iterator[str]:
    """A file's text, a block at a time."""
    line = 1
    try:
        for text in _text(file.blocks(max(BLOCK_BYTES, len(codecs.BOM_UTF32))), encoding, "strict"):
            if line == 1 and text.startswith(("%PDF-", "{\\rtf")):
                raise bad_line(
                    file,
                    1,
                    "this is a PDF or RTF file. Save it as plain text, or end a PDF's name in .pdf.",
                )
            if "\0" in text:
                raise bad_line(
                    file,
                    line + text.count("\n", 0, text.index("\0")),
                    "this is not text (it holds a NUL). If it is UTF-16, give "
                    f"{flag('encoding', 'utf-16')}.",
                )
            line += text.count("\n")
            yield text
    except UnicodeDecodeError as error:
        raise bad_line(
            file,
            line + error.object.count(b"\n", 0, error.start),
            f"byte 0x{error.object[error.start]:02X} is not valid {encoding}. Name the file's "
            f"encoding, such as {flag('encoding', 'latin1')} for Western text saved on Windows.",
        ) from error


def lines(file: InputFile, encoding: str, *, has_stray_returns: bool = False) -> Iterator[str]:
    """A file's lines without their ends, which may be LF, CRLF or CR. If it `has_stray_returns`,
    a CR is a space wherever lines end in LF."""
    rest, number, after_return = "", 1, False
    blocks = decoded(file, encoding)
    if has_stray_returns:
        first = next(blocks, "")
        blocks = chain([first], blocks)
        if "\n" in first:
            blocks = (block.replace("\r", " ") for block in blocks)
    for block in blocks:
        text = block.removeprefix("\n") if after_return else block
        after_return = block.endswith("\r")
        *whole, last = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        if whole:
            whole[0], rest = rest + whole[0], ""
            number += len(whole)
            yield from whole
        rest += last
        if len(rest) > MAX_LINE:
            raise bad_line(
                file, number, f"a line holds at most {MAX_LINE:,} characters in this format."
            )
    if rest:
        yield rest
