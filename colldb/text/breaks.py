"""Where sentences and phrases end in plain text."""

from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from colldb.text.marks import without_marks
from colldb.text.stream import (
    NO_BREAK,
    PHRASE,
    SENTENCE,
    Numbers,
    offsets_and_bytes,
    strings,
)

# Only those that are no ordinary word in a common language, and seldom close a sentence.
_ABBREVIATIONS = (
    "mr mrs ms messrs dr prof st rev capt col gen lt lieut sgt gov jr sr esq mt vs cf viz vol vols "
    "pp ch chap approx mme mlle mm mgr ste sig dott avv ing sra srta dra ud uds hr nr bzw usw vgl"
)
# An initial is one capital. "I." far more often closes a sentence or numbers a chapter.
_SHORTENED = rf"^(?:(?i:{_ABBREVIATIONS.replace(' ', '|')})|[^\P{{Lu}}I])$"
_IS_SHORTENED = regex.compile(_SHORTENED).match
# A number that is too short for a year, a day with its month, or a ruler's number.
_ORDINAL = r"^(?:\d{1,3}|[0-3]?\d\.(?:0?[1-9]|1[0-2])|X{0,3}(?:I[XV]|V?I{1,3}|V|X))$"
# No German noun is spelt like these, so their capital opens a sentence. A change to them changes
# the word rules, which is why they are not taken from the stop list.
_OPENERS = (
    "Der Die Das Den Dem Des Ein Eine Einen Einem Einer Eines Kein Keine Ich Du Er Sie Es Wir Ihr "
    "Man Mein Meine Sein Seine Ihre Unser Unsere Dies Diese Dieser Dieses Diesen Diesem Jeder Jede "
    "Alle Alles Viele Einige Beide Niemand Nichts Wer Was Wie Wo Wann Warum Ab Am An Auf Aus Bei "
    "Beim Bis Durch Für Gegen Im In Mit Nach Neben Ohne Seit Trotz Über Um Unter Vom Von Vor Wegen "
    "Während Zu Zum Zur Zwischen Aber Als Also Auch Bevor Da Dass Denn Doch Nachdem Ob Obwohl Oder "
    "Und Weil Wenn Allerdings Anschließend Außerdem Bald Dabei Dadurch Dafür Daher Damals Damit "
    "Danach Dann Darauf Darum Davon Dazu Dennoch Deshalb Dort Erst Gestern Heute Hier Inzwischen "
    "Jedoch Jetzt Leider Nicht Noch Nun Nur Schließlich Schon Seitdem So Später Trotzdem Zudem "
    "Zuerst Zuletzt Zunächst Zuvor"
)
_LINE_END = r"(?>\r*\n|[\r\x85\u2028])"
PARAGRAPH_END = regex.compile(rf"\u2029|{_LINE_END}[^\S\r\n\x85\u2028]*+{_LINE_END}")
SENTENCE_END = regex.compile(rf"[\p{{Sentence_Terminal}}…]|{PARAGRAPH_END.pattern}")
_MARK = regex.compile(r"[^\s\p{Cc}\p{Cf}]")


def _level(gap: str) -> int:
    if SENTENCE_END.search(gap):
        return SENTENCE
    return PHRASE if _MARK.search(gap) else NO_BREAK


@lru_cache(maxsize=1 << 14)
def _levels(gap: str) -> tuple[int, int]:
    """The break that a gap makes after an ordinary word, and after a shortened one."""
    gap = without_marks(gap)
    return _level(gap), _level(gap.removeprefix("."))


def shortened(spellings: pa.Array) -> Numbers:
    """Which of these words take a dot that ends nothing."""
    return pc.match_substring_regex(spellings, _SHORTENED).to_numpy(zero_copy_only=False)


def ordinals(spellings: pa.Array) -> Numbers:
    """Which of these words may be German ordinals, whose dot ends nothing."""
    return pc.match_substring_regex(spellings, _ORDINAL).to_numpy(zero_copy_only=False)


def sentence_openers(spellings: pa.Array) -> Numbers:
    """Which of these words show that the dot after a number did end a German sentence."""
    return pc.is_in(spellings, strings(_OPENERS.split())).to_numpy(zero_copy_only=False)


def is_shortened(word: str) -> bool:
    return bool(_IS_SHORTENED(word))


def break_levels(gaps: pa.Array, after_shortened: Numbers) -> Numbers:
    offsets, data = offsets_and_bytes(gaps)
    unusual = np.flatnonzero((np.diff(offsets) != 2) | (data[offsets[:-1]] != ord(" ")))
    distinct = gaps.take(unusual).dictionary_encode()
    table = np.array([_levels(gap) for gap in distinct.dictionary.to_pylist()], np.uint8)
    levels = np.zeros(len(gaps), np.uint8)
    if len(unusual):
        levels[unusual] = table[
            distinct.indices.to_numpy(), after_shortened[unusual].view(np.uint8)
        ]
    return levels
