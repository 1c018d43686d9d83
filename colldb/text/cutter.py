"""Cuts megabytes of text into words at once, running the word rules on each distinct chunk once."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from colldb.errors import UsageError, flag
from colldb.text.marks import before_word, taken_out
from colldb.text.stream import (
    DOCUMENT_END,
    GAP_END,
    Numbers,
    cut_at,
    offsets_and_bytes,
    running_total,
    strings,
)
from colldb.text.words import WordRules, clean, plain

# At the end of a chunk these belong to no word and change none, so "tea", "tea," and "tea?\n"
# need the rules only once.
_SPACES = "".join(map(chr, range(33)))
_TRAILING = _SPACES + ',;:!?")]'
_CORES_AT_ONCE = 1_000  # a regular expression keeps the other threads waiting until it is through


class Cut(NamedTuple):
    """Words, and the text with `GAP_END` where each word stood."""

    spellings: pa.Array
    codes: Numbers  # each word's index in `spellings`
    skeleton: Numbers  # UTF-8


def cut(text: str, rules: WordRules, keeps_gaps: bool = True) -> Cut:
    """Unless it `keeps_gaps`, the skeleton is empty."""
    chunks = _chunks(text, keeps_gaps).dictionary_encode()
    cores, tails = _cores_and_tails(chunks.dictionary)
    distinct = cores.dictionary_encode()

    # A core of ASCII letters alone is one word under any rules. These go first, the others after.
    is_simple = pc.ascii_is_alpha(distinct.dictionary)
    simple, others = (
        distinct.dictionary.filter(is_simple),
        distinct.dictionary.filter(pc.invert(is_simple)),
    )
    order = np.argsort(~is_simple.to_numpy(zero_copy_only=False), kind="stable")
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order))
    core_of_chunk = place[distinct.indices.to_numpy()]

    found, around = _by_the_rules(others, rules)
    words = pa.concat_arrays([simple, *found]).dictionary_encode()
    skeletons = pa.concat_arrays([pa.repeat(GAP_END, len(simple)), *around])

    # Each core's codes as one run of bytes, which Arrow copies sooner than a list.
    sizes, codes = pc.count_substring(skeletons, GAP_END).to_numpy(), words.indices.to_numpy()
    packed = cut_at(running_total(sizes) * codes.itemsize, codes.view(np.uint8))
    in_order = _end_to_end(packed.take(core_of_chunk).take(chunks.indices)).view(codes.dtype)
    if not keeps_gaps:
        return Cut(words.dictionary, in_order, np.zeros(0, np.uint8))
    whole = pc.binary_join_element_wise(skeletons.take(core_of_chunk), tails, "")
    return Cut(words.dictionary, in_order, _end_to_end(whole.take(chunks.indices)))


def _by_the_rules(cores: pa.Array, rules: WordRules) -> tuple[list[pa.Array], list[pa.Array]]:
    """All their words, and the skeleton of each; in parts."""
    words, skeletons = [], []
    for start in range(0, len(cores), _CORES_AT_ONCE):
        parts = rules.split("\n".join(cores[start : start + _CORES_AT_ONCE].to_pylist()))
        words.append(strings(plain("\n".join(parts[1::2])).split("\n") if len(parts) > 1 else []))
        skeletons.append(strings(GAP_END.join(parts[::2]).split("\n")))
    return words, skeletons


def _end_to_end(pieces: pa.Array) -> Numbers:
    offsets, data = offsets_and_bytes(pieces)
    return data[: offsets[-1]]


def cut_by_pattern(text: str, pattern: "regex.Pattern[str]") -> Cut:
    """The slower way for `--token-pattern`, whose words may hold anything."""
    words, gaps = [], []
    for marked in plain(clean(text)).split(DOCUMENT_END):
        end, (document, marks) = 0, taken_out(marked)
        try:
            for found in pattern.finditer(document, timeout=10 + len(document) / 10_000):
                if word := found[0].strip():
                    start = found.start() + found[0].index(word)
                    words.append(" ".join(word.split()))
                    gaps.append(document[end:start] + before_word(marks, start, start + len(word)))
                    end = start + len(word)
        except TimeoutError as error:
            raise UsageError(
                f"{flag('token_pattern')} takes too long. Avoid a repeat in a repeat."
            ) from error
        words.append(DOCUMENT_END)
        gaps.append(document[end:] + "".join(mark for _, mark in marks))
    coded = strings(words[:-1]).dictionary_encode()
    skeleton = np.frombuffer(GAP_END.join(gaps).encode(), np.uint8)
    return Cut(coded.dictionary, coded.indices.to_numpy(), skeleton)


def document_ends(piece: Cut) -> Numbers:
    """Which words are the marks that close documents."""
    return piece.codes == piece.spellings.index(DOCUMENT_END).as_py()


def _chunks(text: str, keeps_gaps: bool) -> pa.Array:
    """The runs between white space, each with the white space after it."""
    data = np.frombuffer(text.encode(), np.uint8)
    if not keeps_gaps:
        data = np.maximum(data, ord(" "))  # fewer chunks are then distinct
    space = data <= 32
    is_bound = np.ones(len(data) + 1, bool)
    np.greater(space[:-1], space[1:], out=is_bound[1:-1])
    return cut_at(np.flatnonzero(is_bound), data)


def _cores_and_tails(chunks: pa.Array) -> tuple[pa.Array, pa.Array]:
    cores = pc.ascii_rtrim(chunks, _TRAILING)
    # A dot is trailing too after plain letters, which one dot cannot make into initials.
    undotted = pc.ascii_rtrim(cores, _TRAILING + ".")
    lengths = map(pc.binary_length, (undotted, cores))
    sizes = pc.if_else(pc.ascii_is_alpha(undotted), *lengths).to_numpy().copy()
    offsets, data = offsets_and_bytes(chunks)
    # A bracket may close a URL's path.
    paths = np.searchsorted(offsets, np.flatnonzero(data[: offsets[-1]] == ord("/")), "right") - 1
    paths = paths[np.diff(paths, prepend=-1) > 0]
    sizes[paths] = pc.binary_length(pc.ascii_rtrim(chunks.take(paths), _SPACES)).to_numpy()
    bounds = np.repeat(offsets, 2)[:-1]
    bounds[1::2] += sizes
    in_turn, rows = cut_at(bounds, data), np.arange(0, 2 * len(chunks), 2)
    return in_turn.take(rows), in_turn.take(rows + 1)
