"""XML as a stream of events, within stated limits."""

from collections.abc import Iterator
from html.entities import html5
from typing import Any
from xml.parsers import expat

from colldb.errors import bad_line, flag
from colldb.readers.decoding import BLOCK_BYTES, decoded, is_utf_32
from colldb.readers.files import MAX_DEPTH, InputFile

MAX_ENTITY_TEXT = 8 * 2**20  # what entities may add to a file, beyond doubling it
MAX_TAG = 8 * 2**20

START, TEXT, END = range(3)
Event = tuple[int, str, dict[str, str]]
_LINE = "#line"  # which no attribute can be called


def line_of(file: InputFile, encoding: str, attribute: str, value: str) -> int:
    """That of the first element with such an attribute."""
    starts = events(file, encoding, with_lines=True)
    return next((int(own[_LINE]) for _, _, own in starts if own.get(attribute) == value), 1)


def events(file: InputFile, encoding: str, *, with_lines: bool = False) -> Iterator[Event]:
    """Starts and ends with their local names, and text. The file's own declaration gives its
    encoding, unless the user named one."""
    is_named = encoding != "utf-8" or is_utf_32(file)  # which expat lacks
    parser = expat.ParserCreate("utf-8" if is_named else None)
    found: list[Event] = []
    depth = read = produced = 0

    def refuse(problem: str) -> Exception:
        return bad_line(file, parser.CurrentLineNumber, problem)

    def add(kind: int, content: str, attributes: dict[str, str]) -> None:
        nonlocal produced
        produced += len(content)
        if produced > 2 * read + MAX_ENTITY_TEXT:
            raise refuse(f"its entities expand past the limit of {MAX_ENTITY_TEXT >> 20} MB.")
        found.append((kind, content, attributes))

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth, produced
        if (depth := depth + 1) > MAX_DEPTH:
            raise refuse(f"elements are nested deeper than the limit of {MAX_DEPTH:,}.")
        produced += 4 + sum(map(len, attributes.values())) if attributes else 4
        if with_lines:
            attributes[_LINE] = str(parser.CurrentLineNumber)
        add(START, name.rpartition(":")[2], attributes)

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1
        found.append((END, name.rpartition(":")[2], {}))

    def skipped(name: str, is_parameter: bool) -> None:
        if not is_parameter:
            if name + ";" not in html5:
                raise refuse(f"&{name}; is not defined in this file. Write the character itself.")
            add(TEXT, html5[name + ";"], {})

    def external(*_: Any) -> int:
        raise refuse("an entity refers to another file, which is never read. Put its text here.")

    parser.buffer_text = True
    parser.UseForeignDTD(True)  # so that &nbsp; and its like reach `skipped`
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: add(TEXT, text, {})
    parser.SkippedEntityHandler, parser.ExternalEntityRefHandler = skipped, external
    try:
        blocks = map(str.encode, decoded(file, encoding)) if is_named else file.blocks(BLOCK_BYTES)
        for block in blocks:
            if read - parser.CurrentByteIndex > MAX_TAG:
                raise refuse(f"a tag or comment is longer than the limit of {MAX_TAG >> 20} MB.")
            content = block if read else block.lstrip()
            read += len(content)
            parser.Parse(content, False)
            yield from found
            found.clear()
        parser.Parse(b"", True)
        yield from found
    except expat.ExpatError as error:
        fix = (
            f"Mend the XML, or give {flag('encoding')} if it is not in "
            "the encoding that it declares."
        )
        raise bad_line(file, error.lineno, f"{expat.ErrorString(error.code)}. {fix}") from error
    except (LookupError, ValueError) as error:
        raise bad_line(file, 1, f"{error}. Name the encoding with {flag('encoding')}.") from error
