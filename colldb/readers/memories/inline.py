"""The text of a segment of TMX or XLIFF, without its inline codes."""

import html
import re
from xml.etree.ElementTree import Element

from colldb.readers.memories.trees import local

MEMOQ = "{MQXliff}"  # the namespace of its attributes

# These hold the code of the original file, or nothing. Any other element holds text.
_STANDALONE = {"ph", "x", "ut"}
_PAIRED = {"bpt", "ept", "it", "bx", "ex", "sc", "ec", "sm", "em"}
# What a code holds, or says that it is, where it parts two words or where it does not.
_BREAK = re.compile(
    r"(?i)(?:^|[<\\/:-])(?:br|lb|pb|cb|tab|line|par|p|div|li|t[dhr]|h[1-6]|fnote|enote|footnote)\b"
    r"|\\[nt]"
)
_WITHIN_WORDS = re.compile(
    r"(?i)(?:^|[<\\/:-])(?:[biu]|em|strong|span|font|cf|su[bp]|bold|italic|underlined?|wbr|shy)\b"
    r"|(?:soft|optional).?hyphen|&shy;|\xad|^\{\\\w|^\}$"
)
_CHARACTER = re.compile(r"&(?!shy;)(?:#?\w+;)?")
_KINDS = ("type", "ctype", "subType", "equiv-text", "equiv", "disp", "dispStart")


def text_of(segment: Element) -> str:
    if not len(segment):
        return segment.text or ""
    parts: list[str] = []
    waiting: list[Element | str] = [segment]
    while waiting:
        if isinstance(item := waiting.pop(), str):
            parts.append(item)
        elif (name := local(item)) in _STANDALONE or name in _PAIRED:
            parts.append(_in_place_of(item, name))
            for flow in item:  # a <sub>, such as a footnote, follows the segment's own text
                waiting[:0] = flow, "\n\n"
        elif name == "cp":  # a character that XML cannot hold
            parts.append(" ")
        elif not _is_deleted(item):
            edge = " " if any(map(_BREAK.search, _kinds(item))) else ""
            parts += edge, item.text or ""
            waiting.append(edge)
            for child in reversed(item):
                waiting += child.tail or "", child
    return re.sub("  +", " ", "".join(parts))


def _is_deleted(element: Element) -> bool:
    """By a tracked change in Trados or memoQ."""
    return element.get("mtype") == "x-sdl-deleted" or element.get(MEMOQ + "tctype") == "del"


def _kinds(code: Element) -> list[str]:
    return list(filter(None, map(code.get, _KINDS)))


def _in_place_of(code: Element, name: str) -> str:
    """Bold may start within a word, while a picture or a variable stands between two."""
    if code.text and _CHARACTER.fullmatch(code.text):
        return html.unescape(code.text)
    said = [code.text or "", *_kinds(code)]
    if any(map(_BREAK.search, said)):
        return " "
    return "" if name in _PAIRED or any(map(_WITHIN_WORDS.search, said)) else " "
