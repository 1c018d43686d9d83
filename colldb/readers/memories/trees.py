"""Large XML files as one small tree after another, built with no Python call for an element."""

import re
from collections.abc import Collection, Iterator
from html.entities import entitydefs
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser
from xml.parsers import expat

from colldb.errors import DataError, bad_line
from colldb.readers.decoding import declared_encoding, decoded
from colldb.readers.files import InputFile

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MAX_UNIT = 64 * 2**20  # bytes of XML in which no unit ends
MAX_GROUPS = 100  # one within another
_FED = 1 << 16  # bytes at a time, so that few elements are alive for the collector to walk

# XML forbids these, but CAT tools copy them from Word, whose hyphens are 1E and 1F.
_CONTROL_REFERENCE = re.compile(rb"&#(?:x0*(1?[0-9A-Fa-f]|FFF[EF])|0*([12]?[0-9]|3[01]));")
_IN_PLACE_OF = {0x1E: b"-", 0x1F: b""}
_CONTROLS = bytes(code for code in range(0x1E) if code not in (9, 10, 13))
_PLAIN = bytes.maketrans(_CONTROLS + b"\x1e", b" " * len(_CONTROLS) + b"-")

Found = tuple[tuple[Element, ...], list[Element]]  # the elements around, and those within them


def local(element: Element) -> str:
    """Its name, without a namespace."""
    return element.tag.rpartition("}")[2]


def namespace(element: Element) -> str:
    """What stands before that name."""
    return element.tag[: element.tag.find("}") + 1]


def trees(
    file: InputFile, encoding: str, root: str, containers: Collection[str]
) -> Iterator[Found]:
    """The children of the root and of the containers within it, each once it is whole."""
    builder = TreeBuilder()
    top = builder.start("top", {})  # which gives a hold on the tree while it grows
    parser = XMLParser(target=builder, encoding="utf-8")
    parser.entity.update(entitydefs)
    waiting = 0
    try:
        for part in _parts(file, encoding):
            parser.feed(part)
            waiting += len(part)
            if len(top):
                if local(top[0]) != root:
                    raise DataError(
                        f"{file} starts with <{local(top[0])}>, not <{root}>. Check its format."
                    )
                for found in _taken(file, (top[0],), containers, is_whole=False):
                    waiting = 0
                    yield found
            if waiting > MAX_UNIT:
                raise DataError(
                    f"{file} has an element of over {MAX_UNIT >> 20} MB, which is the limit. "
                    "Export it again, in segments and without embedded files."
                )
        parser.close()
    except ParseError as error:
        problem = expat.ErrorString(error.code)
        if error.code == expat.errors.codes[expat.errors.XML_ERROR_NO_ELEMENTS]:
            problem = f"the file ends before </{root}>"
        raise bad_line(
            file, error.position[0], f"{problem}. Mend the XML there, or export the file again."
        ) from error
    yield from _taken(file, (top[0],), containers, is_whole=True)


def _taken(
    file: InputFile, around: tuple[Element, ...], containers: Collection[str], *, is_whole: bool
) -> Iterator[Found]:
    """Takes from an element all that is whole. Its last child may still be growing."""
    if len(around) > MAX_GROUPS:
        raise DataError(f"{file} has groups nested deeper than the limit of {MAX_GROUPS}.")
    parent = around[-1]
    children, start = parent[:], 0
    whole = len(children) if is_whole else max(len(children) - 1, 0)
    del parent[:whole]
    tags = {tag for tag in {c.tag for c in children} if tag.rpartition("}")[2] in containers}
    for at, child in enumerate(children if tags else ()):
        if child.tag in tags:
            if start < at:
                yield around, children[start:at]
            yield from _taken(file, (*around, child), containers, is_whole=at < whole)
            start = at + 1
    if start < whole:
        yield around, children[start:whole]


def _parts(file: InputFile, encoding: str) -> Iterator[bytes]:
    """In UTF-8, and without the characters that XML forbids."""
    rest, has_begun = b"", False
    for block in decoded(file, declared_encoding(file, encoding)):
        data = rest + (block if has_begun else block.lstrip()).encode()
        has_begun = has_begun or bool(data)
        cut = data.rfind(b"&", -12)  # a reference that the block's end may have cut
        data, rest = (data, b"") if cut < 0 else (data[:cut], data[cut:])
        for start in range(0, len(data := _without_controls(data)), _FED):
            yield data[start : start + _FED]
    yield _without_controls(rest)


def _without_controls(data: bytes) -> bytes:
    def named(match: re.Match[bytes]) -> bytes:
        code = int(match[1], 16) if match[1] else int(match[2])
        return match[0] if code in (9, 10, 13) else _IN_PLACE_OF.get(code, b" ")

    data = _CONTROL_REFERENCE.sub(named, data)
    return data.replace(b"\x1f", b"").translate(_PLAIN)
