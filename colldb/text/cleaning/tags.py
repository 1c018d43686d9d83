"""Tags and entities that were left in text: HTML's own, or with `--clean html` any.

This is no HTML parser, which would take the rest of "if a<b then" for a tag. Whatever is not
plainly markup stays.
"""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from html.entities import html5

from colldb.text.cleaning.ahead import Ahead
from colldb.text.marks import MARK

REACH = 1_000_000  # the longest tag, comment or script that is sure to be seen whole

_INLINE = set(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q s samp "
    "small span strike strong sub sup time tt u var wbr".split()
)
_BLOCKS = set(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 head header hr html li main nav ol option p pre section "
    "summary table tbody td tfoot th thead title tr ul".split()
)
_CLOSERS = {
    "comment": re.compile("-->"),
    **{name: re.compile(rf"</{name}\s*>", re.IGNORECASE) for name in ("script", "style")},
}
_OTHERS = set(
    "area audio base blink br button canvas col colgroup embed frame frameset hgroup iframe img "
    "input label legend link map marquee menu meta noscript object optgroup param picture rp rt "
    "ruby script select source style textarea track video".split()
)
HTML_NAMES = _INLINE | _BLOCKS | _OTHERS
# How HTML's attributes start, unlike the rest of <video stops> or of "a<b and c=d>e".
_ATTRIBUTE = re.compile(
    r"[\w:-]+\s*=|(?:allowfullscreen|async|autoplay|checked|controls|defer|disabled|hidden"
    r"|itemscope|noshade|nowrap|selected)\b|$",
    re.IGNORECASE,
)
_DECLARATIONS = ("<!--", "<![", "<!doctype", "<?xml", "]]>")

_VALUE = "|".join(f"{q}(?:[^{q}<]*+|[^{q}]{{0,2000}}+){q}" for q in "\"'")
_MARKUP = re.compile(
    rf"""
      <(?:
          (?P<closes>/?)(?P<name>[A-Za-z][A-Za-z0-9_-]*+(?::[A-Za-z][A-Za-z0-9_-]*+)?)
          (?P<attributes>\s[^<>=]*+(?:=\s*+(?:{_VALUE})?+[^<>=]*+){{0,100}}+|/?)>
        | (?P<comment>!--)
        | !\[CDATA\[ | ![A-Za-z\[][^<>]*+> | \?[A-Za-z][^<>]*+>
      )
    | \]\]>
    | &(?P<entity>
          \#[0-9]{{1,7}}(?![0-9]);? | \#[xX][0-9a-fA-F]{{1,6}}(?![0-9a-fA-F]);?
        | [A-Za-z][A-Za-z0-9]{{1,31}}; | (?:amp|nbsp|quot|lt|gt)(?![\w=])
      )
    """,
    re.VERBOSE,
)
_LINE_END = re.compile(r"[ \t]*\r?\n")


def may_be_in(text: str) -> bool:
    return "<" in text or "&" in text or (">" in text and "]]>" in text)


def cleaned(blocks: Iterable[str], tally: Counter[str], *, any_tag: bool) -> Iterator[str]:
    is_markup = _is_markup if any_tag else _is_html
    ahead = Ahead(blocks)
    while text := ahead.peek(2 * REACH):
        stop = len(text) if len(text) < 2 * REACH else REACH
        kept, used = _stripped(text, stop, is_markup, tally)
        ahead.skip(used)
        yield kept


def _starts(text: str, stop: int) -> Iterator[int]:
    """Where markup may start, in no order. This is many times quicker than a pattern's search."""
    for sign in "<&]":
        at = -1
        while (at := text.find(sign, at + 1, stop)) >= 0:
            yield at


def _stripped(
    text: str, stop: int, is_markup: Callable[[re.Match[str]], bool], tally: Counter[str]
) -> tuple[str, int]:
    """The text less the markup that starts before `stop`, and where that text ends."""
    kept, at = [], 0
    unclosed: set[str] = set()
    for start in sorted(_starts(text, stop)):
        if start < at or not (found := _MARKUP.match(text, start)) or not is_markup(found):
            continue
        kept.append(text[at:start])
        at = found.end()
        if found["entity"]:
            tally["entities"] += 1
            kept.append(html.unescape(found[0]))
            continue
        name = "comment" if found["comment"] else (found["name"] or "").lower()
        if _hides_text(found, name) and name not in unclosed:
            if closer := _CLOSERS[name].search(text, at):
                at = closer.end()
            else:
                unclosed.add(name)
        if name == "br" and (line_end := _LINE_END.match(text, at)):
            at = line_end.end()  # or the two would make an empty line, which ends a sentence
        tally["tags"] += 1
        kept += (_in_place_of(name), *MARK.findall(text, start, at))
    kept.append(text[at:stop])
    return "".join(kept), max(at, stop)


def _is_markup(found: re.Match[str]) -> bool:
    if entity := found["entity"]:
        return entity.startswith("#") or entity in html5
    attributes = (found["attributes"] or "").strip("/ \t\r\n")
    if not attributes or "=" in attributes:
        return True
    # <td nowrap> is a tag, but "a<b and c>d" and <inaudible to me> hold none.
    return found["name"].lower() in HTML_NAMES - _INLINE and len(found["name"]) > 1


def _is_html(found: re.Match[str]) -> bool:
    """Whether it could hardly be anything else, unlike <unclear> or List<T>."""
    if found["entity"]:
        return _is_markup(found)
    if not found["name"]:
        return found[0].lower().startswith(_DECLARATIONS)
    attributes = found["attributes"].strip("/ \t\r\n")
    return found["name"].lower() in HTML_NAMES and bool(_ATTRIBUTE.match(attributes))


def _hides_text(found: re.Match[str], name: str) -> bool:
    if found["comment"]:
        return True
    return name in ("script", "style") and not found["closes"] and not found[0].endswith("/>")


def _in_place_of(name: str) -> str:
    if name in _BLOCKS:
        return "\n\n"
    if name in _INLINE or name == "comment":
        return ""
    return "\n" if name == "br" else " "
