"""From running text to the token stream."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import pyarrow as pa

from colldb.ingest.text.breaks import break_levels, shortened
from colldb.ingest.text.cutter import Cut, document_ends
from colldb.ingest.text.stream import GAP_END, cut_at
from colldb.waiting import result_of

Item = TypeVar("Item")
Done = TypeVar("Done")


def tokenise(texts: Iterable[str], cut: Callable[[str], Cut], threads: int) -> Iterator[pa.Table]:
    """The stream of a text that comes in batches, cut between words, with `DOCUMENT_END` marks."""
    return _joined(_ahead(cut, texts, threads))


def _ahead(work: Callable[[Item], Done], items: Iterable[Item], threads: int) -> Iterator[Done]:
    """`map`, on threads that stay a few items ahead of the consumer."""
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[Done]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > threads:
                yield result_of(waiting.popleft())
        while waiting:
            yield result_of(waiting.popleft())


def _joined(pieces: Iterable[Cut]) -> Iterator[pa.Table]:
    """A gap may begin in one piece and end in a later one."""
    open_gap, last_was_shortened = np.zeros(0, np.uint8), False
    for piece in pieces:
        skeleton = np.concatenate([open_gap, piece.skeleton])
        offsets = np.concatenate([[0], np.flatnonzero(skeleton == ord(GAP_END)) + 1])
        open_gap = skeleton[offsets[-1] :]
        if len(piece.codes) == 0:
            continue
        gaps = cut_at(offsets, skeleton)
        is_shortened = shortened(piece.spellings)[piece.codes]
        levels = break_levels(gaps, np.concatenate([[last_was_shortened], is_shortened[:-1]]))
        last_was_shortened = is_shortened[-1]
        forms = pa.DictionaryArray.from_arrays(
            piece.codes, piece.spellings, mask=document_ends(piece), safe=False
        )
        yield pa.table({"form": forms, "gap": gaps, "level": levels})
