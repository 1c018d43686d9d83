"""SubRip, WebVTT and Zoom's saved captions: what is said. A sentence may run on from cue to cue."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from colldb.errors import bad_line
from colldb.readers.decoding import lines
from colldb.readers.files import InputFile
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings
from colldb.readers.talk.speakers import with_voices
from colldb.readers.talk.turns import BREAK, Turn, conversation
from colldb.text.breaks import is_shortened

_TIME = r"\d+:\d+(?::\d+)?(?:[,.:]\d+)?"
_TIMING = re.compile(rf"-?{_TIME}\s*--?>\s*-?{_TIME}")
_SAVED_BY_ZOOM = re.compile(r"\[([^<>]+)\] \d\d:\d\d:\d\d$")  # a speaker, and the time of day
_BROKEN_TIMING = re.compile(r"\d+:\d\d(?::\d\d[,.]\d*$|\S*\s*-->)")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE)(?:\s|$)|(?:STYLE|REGION)$")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_WORD_TIME = re.compile(rf"<{_TIME}>")
_MARKUP = re.compile(
    rf"<rt\b[^<>]*>[^<]*|</?[a-zA-Z][^<>]*>|<{_TIME}>"  # with the reading aids over a word
    r"|\{(?:\\[^{}]*|/?[biu]|[yY]:\w+)\}"
)
_LINE_BREAK = re.compile(r"<br\s*/?>|\\[Nh]")
_TURN = re.compile(r"(?:[-–—](?!\d)|>>+)\s*")
_FULL_STOP = re.compile(r"(?:(?<!\.)\.|[!?。！？؟।♪\])])[\"'”’»]*$")


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    runs = groupby(_cue_lines(file, settings.encoding), key=bool)
    cues = [list(cue) for has_text, cue in runs if has_text]
    turns = (
        Turn("".join(text for _, text in run), {"speaker": voice} if voice else {})
        for voice, run in groupby(_spoken(with_voices(cues)), lambda said: said[0])
    )
    return conversation(file, turns)


def _cue_lines(file: InputFile, encoding: str) -> Iterator[str]:
    """Without the cues' times and names, and the blocks that are no cues. An empty line comes
    before each cue."""
    held = ""  # the last line with text, which may turn out to name the next cue
    held_is_first = held_is_last = is_vtt = in_other_block = False
    cues, after_empty = 0, True
    for number, raw in enumerate(lines(file, encoding), 1):
        line = raw.strip().lstrip("\ufeff")
        if not line:
            after_empty, held_is_last, in_other_block = True, True, False
            continue
        is_vtt = is_vtt or (not cues and line.startswith("WEBVTT"))
        if _TIMING.match(line):
            if held.isdecimal():
                is_name = held_is_first or not held_is_last
            else:
                is_name = is_vtt and held_is_first and not held_is_last
            if held and not is_name:
                if not cues:
                    raise bad_line(file, number, "there is text before this first cue. Remove it.")
                yield held
            yield ""
            held, cues, in_other_block = "", cues + 1, False
        elif after_empty and (saved := _SAVED_BY_ZOOM.match(line)):
            yield from (held, "", f"<v {saved[1]}>")
            held, cues = "", cues + 1
        elif in_other_block or (is_vtt and after_empty and _NOT_A_CUE.match(line)):
            in_other_block = True
        elif _BROKEN_TIMING.match(line) or (held and not cues):
            raise bad_line(file, number, "a cue needs times like 00:00:01,000 --> 00:00:03,000.")
        else:
            if held:
                yield held
            held, held_is_first, held_is_last = line, after_empty, False
        after_empty = False
    if held and not cues:
        raise bad_line(file, 1, "a cue needs times like 00:00:01,000 --> 00:00:03,000.")
    is_stray_number = held_is_first and held == str(cues + 1)  # of a cue that never came
    if held and not is_stray_number:
        yield held


def _spoken(cue_lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each part of the text, after its voice. A voice lasts to the end of its cue and sentence, or
    to the dash that starts another's words."""
    voice, last, rolls, is_new = "", "", False, False
    for line in cue_lines:
        if not line and _ends_a_sentence(last):
            voice = ""
        # Automatic captions time each word, and show each line again above the next.
        is_timed = bool(_WORD_TIME.search(line))
        rolls = rolls or is_timed
        for place, part in enumerate(_VOICE.split(line)):  # text, a speaker, text, and so on
            if place % 2:
                voice, is_new = " ".join(html.unescape(part).split()), True
                continue
            text = html.unescape(_MARKUP.sub("", _LINE_BREAK.sub(" ", part))).strip()
            if not text or (rolls and not is_timed and text == last):
                continue
            has_dash = _TURN.match(text)
            if has_dash and not is_new:
                voice = ""
            yield voice, (BREAK if has_dash else "\n") + text
            last, is_new = text, False


def _ends_a_sentence(text: str) -> bool:
    last_word = text.rpartition(" ")[2]
    return bool(_FULL_STOP.search(last_word[-8:])) and not is_shortened(last_word.removesuffix("."))
