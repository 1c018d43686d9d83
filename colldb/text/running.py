"""From running text to the token stream."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from colldb.text.breaks import break_levels, ordinals, sentence_openers, shortened
from colldb.text.cutter import Cut, document_ends
from colldb.text.stream import GAP_END, cut_at


def words_alone(pieces: Iterable[Cut]) -> Iterator[pa.Table]:
    """The stream of `with_gaps`, but with empty gaps, and no breaks."""
    for piece in pieces:
        if size := len(piece.codes):
            gaps = cut_at(np.zeros(size + 1, np.int32), np.zeros(0, np.uint8))
            yield pa.table({"form": _forms(piece), "gap": gaps, "level": np.zeros(size, np.uint8)})


def with_gaps(pieces: Iterable[Cut], has_ordinals: bool) -> Iterator[pa.Table]:
    """The stream of a text that comes in pieces, cut between words, with `DOCUMENT_END` marks. A gap
    may begin in one piece and end in a later one."""
    open_gap, last_was_shortened, last_was_ordinal = np.zeros(0, np.uint8), False, False
    for piece in pieces:
        skeleton = np.concatenate([open_gap, piece.skeleton])
        offsets = np.concatenate([[0], np.flatnonzero(skeleton == ord(GAP_END)) + 1])
        open_gap = skeleton[offsets[-1] :]
        if len(piece.codes) == 0:
            continue
        gaps = cut_at(offsets, skeleton)
        is_shortened = shortened(piece.spellings).take(piece.codes)
        owns_dot = np.concatenate([[last_was_shortened], is_shortened[:-1]])
        last_was_shortened = is_shortened[-1]
        if has_ordinals:
            is_ordinal = ordinals(piece.spellings)[piece.codes]
            after_ordinal = np.concatenate([[last_was_ordinal], is_ordinal[:-1]])
            owns_dot |= after_ordinal & ~sentence_openers(piece.spellings)[piece.codes]
            last_was_ordinal = is_ordinal[-1]
        levels = break_levels(gaps, owns_dot)
        yield pa.table({"form": _forms(piece), "gap": gaps, "level": levels})


def _forms(piece: Cut) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(
        piece.codes, piece.spellings, mask=document_ends(piece), safe=False
    )
