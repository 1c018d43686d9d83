"""From tiers to turns: what is said on each, in the order of time."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby

from colldb.readers.files import InputFile
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings
from colldb.readers.talk.tiers import Annotation, Tier, of_speech
from colldb.readers.talk.turns import BREAK, Turn, conversation

_PAUSE = 0.5  # seconds of silence that end a sentence on a tier of single words
_EVENT = (
    r"(?:laugh|chuckl|giggl|cough|sigh|sniff|breath|inhal|exhal|nois|paus|silen|music|clears|"
    r"inaudib|unintellig|incomprehens|unclear|crosstalk|overlap|lach|hust|unverständ|rire|risa)"
)
# Other brackets may hold words that overlap, or that were hard to hear.
_NO_WORDS = re.compile(
    rf"(?i:\[{_EVENT}[^\[\]]*\]|\({_EVENT}[^()]*\)|<{_EVENT}[^<>]*>)"
    r"|\(\([^()]*\)\)|\{[^{}]*\}|<[^\s<>]*>|\([\d.]+\)|&=\S+|\b(?i:xxx+|yyy|www)\b(?!\.\w)"
    r"|^(?:sil|sp|spn|SIL|SP|silent|sounding|_+|#|\[[^\s\[\]]*\])$"
)


def in_order_of_time(file: InputFile, tiers: Sequence[Tier], settings: Settings) -> Iterator[Piece]:
    said = {tier: _words_of(tier) for tier in of_speech(file, tiers, settings)}
    starts = sorted(one.start for annotations in said.values() for one in annotations)
    utterances = [
        (start, tier.speaker, text)
        for tier, annotations in said.items()
        for start, text in _utterances(annotations, starts)
    ]
    utterances.sort(key=lambda utterance: utterance[0])
    turns = (
        Turn(BREAK.join(text for _, _, text in run), {"speaker": speaker})
        for speaker, run in groupby(utterances, lambda utterance: utterance[1])
    )
    return conversation(file, turns)


def _words_of(tier: Tier) -> list[Annotation]:
    cleaned = (
        one._replace(text=" ".join(_NO_WORDS.sub(" ", one.text).split()))
        for one in tier.annotations
    )
    return sorted((one for one in cleaned if one.text), key=lambda one: one.start)


def _utterances(annotations: list[Annotation], starts: list[float]) -> Iterator[tuple[float, str]]:
    """Each with its start. Single words run on to a pause, or a gap in which another speaks: so two
    who speak at once are not cut into each other. `starts` are those of all tiers."""
    if 10 * sum(" " in one.text for one in annotations) > len(annotations):
        yield from ((one.start, one.text) for one in annotations)
        return
    runs: list[list[Annotation]] = []
    for word in annotations:
        end = runs[-1][-1].end if runs else float("-inf")
        if word.start - end >= _PAUSE or bisect_left(starts, end) < bisect_left(starts, word.start):
            runs.append([])
        runs[-1].append(word)
    yield from ((run[0].start, " ".join(word.text for word in run)) for run in runs)
