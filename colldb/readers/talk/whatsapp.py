"""WhatsApp's exports, from Android and the iPhone. Each message is a turn."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from colldb.errors import bad_line, flag
from colldb.readers.decoding import lines
from colldb.readers.files import InputFile
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings
from colldb.readers.talk import stamps
from colldb.readers.talk.turns import Turn, conversation
from colldb.runtime.progress import notice

# A notice has no colon, unless it is within a group's name in quotation marks.
_SENDER = re.compile(r'((?:[^:"“„«]|["“„«][^:"“”»]*+["“”»]){1,80}?)\s?:(?:\s|$)')
_LOG = re.compile(r"\b(?:INFO|DEBUG|WARN|WARNING|ERROR|TRACE|FATAL)\b|^(?i:info|debug|error)\W")
_ENCRYPTED = re.compile(r"WhatsApp|end-to-end|Ende-zu-Ende|bout en bout|extremo a ex|ponta a ponta")
_MOST_BEFORE = 3  # lines before the first message, such as a title


def _style_of(first_lines: Sequence[str]) -> re.Pattern[str] | None:
    return next((one for line in first_lines for one in stamps.STYLES if one.match(line)), None)


def is_export(start: str) -> bool:
    """A log or a diary also has lines that start with a time, but no senders."""
    first = [line[:80] for line in start.split("\n", _MOST_BEFORE + 1)[: _MOST_BEFORE + 1]]
    if not (style := _style_of(first)):
        return False
    rests = [line[found.end() :] for line in start.split("\n") if (found := style.match(line))]
    if not rests or (len(rests) < 3 and not style.match(start)):
        return False
    if _ENCRYPTED.search(rests[0]):
        return True
    senders = [found[1] for found in map(_SENDER.match, rests) if found]
    return 3 * len(senders) >= len(rests) and 2 * sum(map(bool, map(_LOG.search, senders))) < len(
        senders
    )


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    from colldb.readers.talk import placeholders

    messages: list[tuple[str, str, str, str]] = []
    for stamp, (first, *more) in _stamped(file, settings.encoding):
        if sender := _SENDER.match(first):
            text = placeholders.typed([first[sender.end() :], *more], stamps.own_mark(stamp))
            name = placeholders.plain(sender[1]).removeprefix("~ ")
            messages.append((text, name, stamps.date_in(stamp), stamps.time_in(stamp)))
    dates = stamps.in_iso([day for _, _, day, _ in messages], settings.date_order)
    if dates is None:
        settings.hint(
            "dates in chats",
            f"The dates in {file}, such as {messages[0][2]}, do not show whether the day or the "
            f"month is first, and stay as written. {flag('date_order', 'dmy')} or mdy says so.",
        )
    turns = (
        Turn(text, {"speaker": name, "date": dates[day] if dates else day, "time": time})
        for text, name, day, time in messages
    )
    return conversation(file, turns)


def _stamped(file: InputFile, encoding: str) -> Iterator[tuple[re.Match[str], list[str]]]:
    """Each message or notice, with its lines. A stamp in another style than the first was pasted."""
    style, stamp, held = None, None, list[str]()
    for number, line in enumerate(lines(file, encoding), 1):
        style = style or _style_of([line])
        if style and (found := style.match(line)):
            if stamp:
                yield stamp, held
            elif held:
                notice(
                    f"Left out what stands before the first message of {file}, in line {number}."
                )
            stamp, held = found, [line[found.end() :]]
        elif stamp or line.strip():
            held.append(line)
            if not stamp and len(held) > _MOST_BEFORE:
                break
    if stamp:
        yield stamp, held
    elif held:
        raise bad_line(
            file, 1, "a message starts like 31/12/2023, 21:05 - Ada: or [31/12/2023, 21:05]."
        )


def attachments(files: Sequence[InputFile], settings: Settings) -> list[InputFile]:
    """Those of a folder's files that were sent in a chat beside them, and are no part of it."""
    from colldb.readers.talk import placeholders

    chats = [file for file in files if file.format == "whatsapp"]
    if sum(bool(file.format) for file in files) < 2:
        return []
    sent = set()
    for chat in chats:
        for _, (first, *more) in _stamped(chat.uncounted(), settings.encoding):
            sender = _SENDER.match(first)
            names = map(placeholders.attachment_in, [first[sender.end() if sender else 0 :], *more])
            sent |= {str(PurePosixPath(chat.name).parent / name) for name in names if name}
    return [file for file in files if file.name in sent]
