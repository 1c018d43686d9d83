"""Where sentences and phrases end in plain text."""

from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from colldb.ingest.text.stream import NO_BREAK, PHRASE, SENTENCE, Numbers, offsets_and_bytes

# Only those that are no ordinary word in a common language, and seldom close a sentence.
_ABBREVIATIONS = (
    "mr mrs ms messrs dr prof st rev capt col gen lt lieut sgt gov jr sr esq mt vs cf viz vol vols "
    "pp ch chap approx mme mlle mm mgr ste sig dott avv ing sra srta dra ud uds hr nr bzw usw vgl"
)
# An initial is one capital. "I." far more often closes a sentence or numbers a chapter.
_SHORTENED = rf"^(?:(?i:{_ABBREVIATIONS.replace(' ', '|')})|[^\P{{Lu}}I])$"
_LINE_END = r"(?>\r*\n|[\r\x85\u2028])"
SENTENCE_END = regex.compile(
    rf"[\p{{Sentence_Terminal}}…\u2029]|{_LINE_END}[^\S\r\n\x85\u2028]*+{_LINE_END}"
)
_MARK = regex.compile(r"[^\s\p{Cc}\p{Cf}]")


def _level(gap: str) -> int:
    if SENTENCE_END.search(gap):
        return SENTENCE
    return PHRASE if _MARK.search(gap) else NO_BREAK


@lru_cache(maxsize=1 << 14)
def _levels(gap: str) -> tuple[int, int]:
    """The break that a gap makes after an ordinary word, and after a shortened one."""
    return _level(gap), _level(gap.removeprefix("."))


def shortened(spellings: pa.Array) -> Numbers:
    """Which of these words take a dot that ends nothing."""
    return pc.match_substring_regex(spellings, _SHORTENED).to_numpy(zero_copy_only=False)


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
