"""`--keep-punctuation` for running text: each mark in a gap becomes a token."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import pyarrow as pa
import regex

from colldb.text.breaks import SENTENCE_END
from colldb.text.marks import without_marks
from colldb.text.stream import running_total, runs, strings

_MARK = regex.compile(r"((?=[^\s\p{L}\p{N}\p{M}\p{Cc}\p{Cf}])\X)")
_OPENING = regex.compile(r"[\p{Ps}\p{Pi}¿¡]")


def with_punctuation(stream: Iterable[pa.Table]) -> Iterator[pa.Table]:
    after_end = True
    for table in stream:
        forms, gaps = table["form"].chunk(0), table["gap"].chunk(0).dictionary_encode()
        parts = [_MARK.split(gap) for gap in gaps.dictionary.to_pylist()]
        # A distinct gap has a slot for each of its marks, and one for the token after it.
        sizes = np.array([len(split) // 2 + 1 for split in parts])
        marks = strings(
            [mark for split in parts for mark in (*split[1::2], None)]
        ).dictionary_encode()
        befores = strings([*chain.from_iterable(_closed(split[::2]) for split in parts)])
        gap = gaps.indices.to_numpy()
        slots = runs(running_total(sizes)[gap], sizes[gap])
        firsts = running_total(sizes[gap])

        codes = marks.indices.fill_null(0).to_numpy()[slots] + len(forms.dictionary)
        codes[firsts[1:] - 1] = forms.indices.fill_null(-1).to_numpy()
        is_end = forms.is_null().to_numpy(zero_copy_only=False)
        is_inner = ~(is_end | np.concatenate([[after_end], is_end[:-1]]))
        after_end = is_end[-1]
        levels = np.zeros(len(slots), np.uint8)
        staying = np.array([_staying([*map(without_marks, split)]) for split in parts])
        levels[firsts[:-1] + staying[gap]] = table["level"].to_numpy() * is_inner

        spellings = pa.concat_arrays([forms.dictionary, marks.dictionary])
        tokens = pa.DictionaryArray.from_arrays(codes, spellings, mask=codes < 0, safe=False)
        yield pa.table({"form": tokens, "gap": befores.take(slots), "level": levels})


def _closed(gaps: list[str]) -> list[str]:
    return [gap + gaps[-1][-1] for gap in gaps[:-1]] + gaps[-1:]


def _staying(split: list[str]) -> int:
    """How many of a gap's marks belong to the words before it: all but those that open the next."""
    for at in range(1, len(split), 2):
        rest = "".join(split[at:])
        leads_into_word = not any(map(str.isspace, rest[:-1]))
        opens = _OPENING.match(rest) or leads_into_word or "\n" in split[at - 1]
        if opens and split[at - 1].isspace() and not SENTENCE_END.search(rest):
            return at // 2
    return len(split) // 2
