"""CHAT, the transcripts of CHILDES and TalkBank: the headers, and who says which utterance."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import groupby

from colldb.errors import bad_line
from colldb.readers.decoding import lines
from colldb.readers.files import InputFile
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings
from colldb.readers.talk.turns import BREAK, Turn, conversation
from colldb.readers.talk.utterances import CodeError, spoken

_ID_FIELDS = "language corpus speaker age sex group ses role education custom".split()
_METADATA = ("languages", "date", "location", "situation", "activities", "types")
_MAIN_LINE = re.compile(r"\*([^\s:]+) ?:(.*)")
_AGE = re.compile(r"(\d{1,3})(?:(?:;|\.(?=\d+\.))(?:(\d{1,2})(?:\.(\d{1,2})?)?)?\.?)?")
_MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split()


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    people: dict[str, dict[str, str]] = {}
    metadata: dict[str, str] = {}
    utterances: list[tuple[str, str]] = []
    for number, line in _whole_lines(file, settings.encoding):
        if line.startswith("@"):
            header, _, value = line[1:].partition(":")
            header, value = header.strip().lower(), " ".join(value.split())
            if header == "participants":
                for code, *rest in filter(None, map(str.split, value.split(","))):
                    named = {"name": " ".join(rest[:-1]), "role": "".join(rest[-1:])}
                    people[code] = named | people.get(code, {})
            elif header == "id":
                person = _person(file, number, value)
                people.setdefault(person["speaker"], {}).update(person)
            elif header.startswith("age of "):  # in older files
                age = _years(file, number, value)
                people.setdefault(header.split()[-1].upper(), {})["age"] = age
            elif header in _METADATA and not utterances:
                metadata.setdefault(header, _iso(value) if header == "date" else value)
        elif main := _MAIN_LINE.match(line):
            try:
                utterances.append((main[1], spoken(main[2])))
            except CodeError as error:
                raise bad_line(file, number, str(error)) from error
        elif not line.startswith("%"):
            problem = "a line of CHAT starts with @, %, a speaker as in *CHI:, or else a tab."
            raise bad_line(file, number, problem)
    if unlisted := sorted({speaker for speaker, _ in utterances} - set(people)):
        message = f"{file} has no @ID for {', '.join(unlisted)}, whose turns have only a speaker."
        settings.hint("unlisted in CHAT", message)
    turns = (
        Turn(BREAK.join(text for _, text in run if text), {"speaker": who, **people.get(who, {})})
        for who, run in groupby(utterances, lambda utterance: utterance[0])
    )
    return conversation(file, turns, metadata)


def _whole_lines(file: InputFile, encoding: str) -> Iterator[tuple[int, str]]:
    """Each with its number. One that starts with white space continues the line before."""
    first, parts = 0, list[str]()
    for number, raw in enumerate(lines(file, encoding), 1):
        line = raw.lstrip("\ufeff")
        if not line.strip(" \t\x1a"):
            continue
        if parts and not line[0].isspace():
            yield first, " ".join(parts)
            parts = []
        first = first if parts else number
        parts.append(line.strip())
    if parts:
        yield first, " ".join(parts)


def _person(file: InputFile, number: int, value: str) -> dict[str, str]:
    fields = zip(_ID_FIELDS, map(str.strip, value.split("|")), strict=False)
    person = {name: value for name, value in fields if value}
    if "speaker" not in person:
        problem = "an @ID needs a speaker, as in eng|corpus|CHI|2;03.|female|||Target_Child|||."
        raise bad_line(file, number, problem)
    return person | {"age": _years(file, number, person.get("age", ""))}


def _years(file: InputFile, number: int, age: str) -> str:
    """From years;months.days. Of a range, such as 2;0-2;6, the middle."""
    if not age.strip(";."):
        return ""
    ends = []
    for end in age.split("-"):
        if not (found := _AGE.fullmatch(end.strip())):
            raise bad_line(
                file, number, f"{age[:40]!r} is no age. Write years;months.days: 2;03.15."
            )
        years, months, days = map(int, found.groups("0"))
        ends.append(years + months / 12 + days / 365.25)
    # With four decimals, 2.2500 cannot be taken for a number of thousands.
    return f"{sum(ends) / len(ends):.4f}"


def _iso(written: str) -> str:
    """From 28-JUL-2001."""
    try:
        day, month, year = written.upper().split("-")
        return date(int(year), _MONTHS.index(month) + 1, int(day)).isoformat()
    except (ValueError, OverflowError):
        return written
