"""Cuts megabytes of text into words at once, running the word rules on each distinct chunk once."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.text.stream import (
    DOCUMENT_END,
    GAP_END,
    Numbers,
    cut_at,
    offsets_and_bytes,
    running_total,
    runs,
    strings,
)
from colldb.text.words import WordRules, plain

# At the end of a chunk these belong to no word and change none, so "tea", "tea," and "tea?\n"
# need the rules only once.
_TRAILING = "".join(map(chr, range(33))) + ',;:!?")]'


class Cut(NamedTuple):
    """Words, and the text with `GAP_END` where each word stood."""

    spellings: pa.Array
    codes: Numbers  # each word's index in `spellings`
    skeleton: Numbers  # UTF-8


def cut(text: str, rules: WordRules) -> Cut:
    chunks = _chunks(text).dictionary_encode()
    cores, tails = _cores_and_tails(chunks.dictionary)
    distinct = cores.dictionary_encode()

    parts = rules.split("\n".join(distinct.dictionary.to_pylist()))
    words = strings(plain("\n".join(parts[1::2])).split("\n")).dictionary_encode()
    skeletons = strings(GAP_END.join(parts[::2]).split("\n"))
    sizes = pc.count_substring(skeletons, GAP_END).to_numpy()

    core_of_chunk, chunk = distinct.indices.to_numpy(), chunks.indices.to_numpy()
    firsts = running_total(sizes)[core_of_chunk]
    codes = words.indices.to_numpy()[runs(firsts[chunk], sizes[core_of_chunk][chunk])]
    whole = pc.binary_join_element_wise(skeletons.take(distinct.indices), tails, "")
    offsets, skeleton = offsets_and_bytes(whole.take(chunks.indices))
    return Cut(words.dictionary, codes, skeleton[: offsets[-1]])


def document_ends(piece: Cut) -> Numbers:
    """Which words are the marks that close documents."""
    return piece.codes == piece.spellings.index(DOCUMENT_END).as_py()


def _chunks(text: str) -> pa.Array:
    """The runs between white space, each with the white space after it."""
    data = np.frombuffer(text.encode(), np.uint8)
    space = data <= 32
    starts = np.flatnonzero(space[:-1] > space[1:]) + 1
    return cut_at(np.concatenate([[0], starts, [len(data)]]), data)


def _cores_and_tails(chunks: pa.Array) -> tuple[pa.Array, pa.Array]:
    cores = pc.ascii_rtrim(chunks, _TRAILING)
    offsets, data = offsets_and_bytes(chunks)
    bounds = np.repeat(offsets, 2)[:-1]
    bounds[1::2] += pc.binary_length(cores).to_numpy()
    return cores, cut_at(bounds, data).take(np.arange(1, 2 * len(chunks), 2))
