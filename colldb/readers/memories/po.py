"""gettext's catalogues and templates, an entry at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from colldb.errors import bad_line
from colldb.readers.decoding import declared_encoding, encoding_named, lines
from colldb.readers.files import InputFile
from colldb.readers.memories import placeholders, units
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings
from colldb.text import codes

_CHARSET = re.compile(rb"(?i)Content-Type:[^\n]*?charset=\s*(?!(?:us-)?ascii)([\w.:-]+)")
_STRING = r'"((?:[^"\\]++|\\.)*+)"'
_LINE = re.compile(rf"(msgctxt|msgid|msgid_plural|msgstr(?:\[\d+\])?)?\s*{_STRING}")
_ESCAPE = re.compile(r"(?:\\[0-7]{1,3}|\\x[0-9A-Fa-f]{2})+|\\(.)")
_ESCAPED = {"n": "\n", "t": "\t", **dict.fromkeys("abfrv", " ")}
_COMMENTS = {"#:": "location", "#.": "note", "# ": "note"}
_CREDITS = (
    "translator-credits",
    "translator_credits",
    "Your names",
    "Your emails",
)  # ask for names


@dataclass
class _Entry:
    line: int
    strings: dict[str, list[str]] = field(default_factory=dict)  # the lines of each, by keyword
    metadata: dict[str, str] = field(default_factory=dict)
    is_fuzzy: bool = False

    @property
    def is_whole(self) -> bool:
        return "msgid" in self.strings and next(reversed(self.strings)).startswith("msgstr")


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    return units.pieces(file, _units(file, settings))


def _units(file: InputFile, settings: Settings) -> Iterator[units.Unit]:
    encoding = declared_encoding(file, settings.encoding, _CHARSET)
    header: dict[str, str] = {}
    source, target = "en", ""
    for entry in _entries(file, encoding):
        strings = {name: _unescaped("".join(own), encoding) for name, own in entry.strings.items()}
        forms = [text for name, text in strings.items() if name.startswith("msgstr")]
        if not strings["msgid"]:
            header = dict(re.findall(r"(?m)^([\w-]+):[ \t]*([^\s.]*)", forms[0]))
            source, target = header.get("X-Source-Language", ""), ""
            source = source if codes.CODE.fullmatch(source) else "en"
            continue
        if strings["msgid"] in _CREDITS:
            continue
        if entry.is_fuzzy and any(forms):
            units.tell_of_unsure(file, settings)
            forms = [""]
        if any(forms) and not target:
            target = _language(file, header.get("Language", ""), entry.line)
        units.add(entry.metadata, "context", strings.get("msgctxt"))
        for text, translation in _pairs(strings, forms):
            texts = units.with_translation(settings, (source, text), (target, translation))
            yield texts, entry.metadata


def _pairs(strings: dict[str, str], forms: list[str]) -> Iterator[tuple[str, str]]:
    """A plural is a unit of its own. Its translation is each form after the first, if there is any."""
    yield placeholders.without_underscores(strings["msgid"], forms[0])
    if plural := strings.get("msgid_plural"):
        yield plural, "\n\n".join(dict.fromkeys(filter(None, forms[1:] or forms)))


def _language(file: InputFile, named: str, line: int) -> str:
    """The header's, or else that in fr.po, app.fr.po, app-fr_FR.po or fr/[LC_MESSAGES/]app.po."""
    if codes.CODE.fullmatch(named):
        return named
    path = PurePath(file.label)
    folders = [name for name in path.parent.parts if name != "LC_MESSAGES"]
    parts = re.split(r"\.|-(?=[a-z]{2}_[A-Z]{2}\.)", path.name)[:-1]
    for code in (*reversed(parts), *folders[-1:]):
        if codes.is_common(code):
            return code
    said = f"{named[:40]!r} in the header is no language code" if named else "no header names it"
    raise bad_line(
        file,
        line,
        f'the language of this translation is unknown, as {said}. Put a line such as "Language: '
        'fr\\n" in the header, or name the file like fr.po.',
    )


def _entries(file: InputFile, encoding: str) -> Iterator[_Entry]:
    entry, string = _Entry(1), None
    for number, line in enumerate(map(str.strip, lines(file, encoding)), 1):
        if not line:
            continue
        found = None if line[0] == "#" else _LINE.fullmatch(line)
        if entry.is_whole and line.startswith(("#", "msgctxt", "msgid")):
            yield entry
            entry, string = _Entry(number), None
        if line.startswith("#~"):  # an obsolete entry, whose comments these were
            entry = entry if entry.strings else _Entry(number)
        elif line.startswith("#,"):
            entry.is_fuzzy |= "fuzzy" in line[2:].replace(",", " ").split()
        elif line[0] == "#":
            if name := _COMMENTS.get(line[:2]):
                units.add(entry.metadata, name, line[2:])
        elif found and found[1]:
            if found[1] in entry.strings or (
                found[1][:6] == "msgstr" and "msgid" not in entry.strings
            ):
                raise bad_line(
                    file, number, "each msgid needs one msgstr after it. Mend the entry."
                )
            entry.line, string = number, entry.strings.setdefault(found[1], [found[2]])
        elif found and string is not None:
            string.append(found[2])
        else:
            raise bad_line(
                file,
                number,
                'this is no line of a gettext catalogue, such as msgid "text". Check its keyword '
                'and its quotes: one within the text is written \\".',
            )
    if entry.is_whole:
        yield entry
    elif entry.strings:
        raise bad_line(
            file, entry.line, "the last entry has no msgstr. Check that the file is whole."
        )


def _unescaped(text: str, encoding: str) -> str:
    def character(found: re.Match[str]) -> str:
        if found[1]:
            return _ESCAPED.get(found[1], found[1])
        numbers = found[0].split("\\")[1:]
        data = bytes(int(n[1:], 16) if n[0] == "x" else int(n, 8) % 256 for n in numbers)
        return encoding_named(encoding).codec_info.decode(data, "replace")[0].replace("\0", " ")

    return _ESCAPE.sub(character, text) if "\\" in text else text
