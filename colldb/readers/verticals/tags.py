"""The tag lines of a vertical file. They look like XML, but need not be well-formed."""

import html
import re
from typing import NamedTuple

_NAME = r"[^\W\d][\w.:-]*+"
_ATTRIBUTE = re.compile(
    r"""(?<![^\s=<>"'])([^\s=<>"']++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'>]++))"""
)
_WELL_FORMED = re.compile(
    rf"""<(/?)({_NAME})((?:\s++{_NAME}\s*+=\s*+(?:"[^"]*+"|'[^']*+'))*+)\s*+(/?)> *+"""
)
_ANY = re.compile(rf"<(/?)({_NAME})( [^\t]*?)?(/?)>")
COMMENT = re.compile(r"<[?!][^\t]*>|<!--.*-->")
_ENTITY = re.compile(r"&#?\w{1,30};")


class Tag(NamedTuple):
    name: str  # in lower case
    is_end: bool
    is_empty: bool
    rest: str

    def attributes(self) -> dict[str, str]:
        return {key: unescaped("".join(values)) for key, *values in _ATTRIBUTE.findall(self.rest)}


def unescaped(text: str) -> str:
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text) if "&" in text else text


def tags_of(line: str) -> list[Tag]:
    """The tags that a line consists of, or none if it is a token such as <3."""
    tags, end = [], 0
    while found := _WELL_FORMED.match(line, end):
        tags.append(_tag(found))
        if (end := found.end()) == len(line):
            return tags
    return [_tag(found)] if (found := _ANY.fullmatch(line)) else []


def _tag(found: re.Match[str]) -> Tag:
    return Tag(found[2].lower(), bool(found[1]), bool(found[4]), found[3] or "")
