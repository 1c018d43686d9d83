"""Takes markup out of a unit's text, and puts {} where a program fills in a value."""

import re
from collections.abc import Iterable
from html.entities import html5

from colldb.text import codes
from colldb.text.cleaning.tags import HTML_NAMES

_GAP = "\0"  # where markup stood, until the spaces around it are tidied
_FILLED = "\ufffc"  # where a program puts in a value, until no more braces are looked for
_PERCENT_FIRST = ("tr", "az", "eu", "ku")  # languages in which %5 is five per cent
_LONGEST_LABEL = 12  # words, of a text that may have an accelerator

_ARGUMENT = r"(?:\d+\$|\([\w.]+\)|<\w+>)?"
_SIZE = r"[-+#0]{0,3}(?:'(?=l*[diuf]))?(?:\d{1,3}|\*)?(?:\.(?:\d+|\*))?(?:hh?|ll?|[zjtLq])?"
_PLACEHOLDER = re.compile(
    rf"""
      (?=[:%{{$])  # so that most characters are passed over quickly
      (?: (?P<kept>://[^\s%{{$]*+(?:%[0-9A-F]{{2}}[^\s%{{$]*+)++ | %%)
    | (?:
          %(?<!\d%)(?:
              [A-Z][A-Z_0-9]{{2,}}+%? | [A-Za-z_]\w+%(?!\w) | \#@\w+@ | <PRI\w+> | \{{\w+\}}
            | {_ARGUMENT}{_SIZE}(?:@|[A-Za-z](?![A-Za-z]))
            | {_ARGUMENT}l{{0,2}}[sd]
            | (?P<numbered>L?[1-9](?![.,]?\d)%?)
          )
        | \{{\{{[^{{}}\n]{{0,80}}\}}\}}\}}? | \{{%[^{{}}\n]{{0,200}}%\}} | \{{\\[^{{}}\n]{{1,80}}\}}
        | \$?\{{(?:[\w.\[\]-]*+(?:[!:,][^{{}}\s]*+|,\ ?(?:number|date|time)[^{{}}]*+)?
              | \ ?[$-][\w-]+\ ? | /\w+)\}}
        | \$\(\w+\) | \$(?<!\w\$)[A-Za-z_][A-Za-z_0-9]++\$?
      )(?:['’]s\b)? )
    """,
    re.VERBOSE,
)
# ICU's {n, plural, one {# file} other {# files}}, of which the branches are text.
_CHOICE = re.compile(r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,(?:\s*offset:\d+)?")
_BRANCH = re.compile(r"(?<=[\0}])\s*=?\w+\s*\{")

_ROLE = re.compile(r"(?<![\w:]):((?:[\w+.-]{1,30}:){1,2})`([^`]+)`")
_TITLED = re.compile(r"(?s)(.*\S)\s+<[^<>]+>")
_LINK = re.compile(r"`([^`<]*)<[^`<>]+>`__?")
_TAG = re.compile(r"<(/?)(\w[\w:.-]*+)(\s[^<>=]*+=[^<>]*+|\s*/)?>")
# OmegaT and Phrase write paired codes into the text: <f0>bold</f0> and {1>bold<1}.
_PAIRED = re.compile(r"</?(?!h[1-6]>)[a-z]\d{1,3}>|\{(?:\d+|[biu_^]{1,4})>|<(?:\d+|[biu_^]{1,4})\}")
_ENTITY = re.compile(r"&([A-Za-z][A-Za-z0-9.]+;)")
_ESCAPE = re.compile(r"\\[nrt]")
_PATH = re.compile(r"[A-Za-z]:\\[^nt]|\b[A-Z]:\\|\\\\")
_AFTER_A_LABEL = re.compile(r" ?[(（][&_][A-Za-z0-9][)）]")  # as in Chinese and Japanese
_AMPERSAND = re.compile(r"(?<![\w&])(\w*+)&(?!(?:amp|nbsp|quot|lt|gt)\b)([^\W\d_]\w*+)(?![;=])")
_UNDERSCORED = re.compile(
    r"(?=_?[A-Z])(?:[\w'’,/-]+ )*([A-Za-z-]*_[A-Za-z]+)(?: [\w'’,/%-]+)*[:.…?]*"
)
_GAPS = re.compile(r" ?\0[\0 ]*+([,.](?!\S))?")


def without_placeholders(texts: Iterable[str | None], code: str) -> list[str | None]:
    """Some texts in the language with that code. Few have any, and `in` is the quickest test."""
    has_numbered = codes.base(code) not in _PERCENT_FIRST
    return [
        t
        and (
            _plain(t, has_numbered)
            if "%" in t or "{" in t or "&" in t or "<" in t or "`" in t or "$" in t or "\\" in t
            else t
        ).strip()
        for t in texts
    ]


def _plain(text: str, has_numbered: bool) -> str:
    def filled(found: re.Match[str]) -> str:
        return found[0] if found["kept"] or (found["numbered"] and not has_numbered) else _FILLED

    if "`" in text:
        text = _LINK.sub(lambda link: link[1].rstrip(), _ROLE.sub(_shown_by_role, text))
    if "<" in text or ">" in text:
        text = _without_tags(_PAIRED.sub("", text))
    if "&" in text:
        text = _ENTITY.sub(lambda entity: entity[0] if entity[1] in html5 else _FILLED, text)
        text = _without_accelerator(text)
    if "{" in text and _CHOICE.search(text):
        text = _BRANCH.sub(_GAP, _CHOICE.sub(_GAP, text))
        text = _PLACEHOLDER.sub(filled, text).replace("#", _FILLED).replace("}", _GAP)
    text = _PLACEHOLDER.sub(filled, text)
    if "\\" in text and not _PATH.search(text):
        text = _ESCAPE.sub(_GAP, text)
    if _GAP in text:
        text = _GAPS.sub(lambda gap: gap[1] or " ", text)
    return text.replace(_FILLED, "{}")


def _shown_by_role(role: re.Match[str]) -> str:
    """What reStructuredText shows of :term:`title <target>` or :func:`~os.getcwd`."""
    if titled := _TITLED.fullmatch(role[2]):
        return titled[1]
    if role[1] in ("ref:", "doc:", "numref:"):  # a label, for which a heading is shown
        return _FILLED
    return role[2].rpartition(".")[2].lstrip("~") if role[2][0] == "~" else role[2].lstrip("!")


def _without_tags(text: str) -> str:
    """HTML's own are left to the cleaning that all text gets. A lone <Enter> is a word."""
    closed = {name for closes, name, _ in _TAG.findall(text) if closes}

    def shown(tag: re.Match[str]) -> str:
        is_markup = tag[2] in closed or tag[3] or tag[2].isdigit()
        return _GAP if is_markup and tag[2].lower() not in HTML_NAMES else tag[0]

    return _TAG.sub(shown, text)


def _without_accelerator(text: str) -> str:
    """A label has one at most: &File or E&xit, but not R&D, AT&T, b&w or rock&roll."""
    text = _AFTER_A_LABEL.sub("", text)
    found = list(_AMPERSAND.finditer(text))
    if len(found) != 1:
        return text
    before, after = found[0].groups()
    joins_two = before and (
        after[0].isupper()
        or (before.islower() and len(before) == len(after) == 1)
        or (before.islower() and min(len(before), len(after)) >= 4)
        or len(text.split()) > _LONGEST_LABEL
    )
    return text if joins_two else text[: found[0].end(1)] + text[found[0].start(2) :]


def without_underscores(label: str, translation: str) -> tuple[str, str]:
    """GTK's accelerators, as in _File and E_xit. A file_name, unlike those, is not translated."""
    found = _UNDERSCORED.fullmatch(label) if label.count("_") == 1 else None
    if not found or len(label.split()) > _LONGEST_LABEL // 2 or translation.count("_") > 1:
        return label, translation
    if found[1].index("_") > 2 and (not translation or found[1].lower() in translation.lower()):
        return label, translation
    return label.replace("_", ""), _AFTER_A_LABEL.sub("", translation).replace("_", "")
