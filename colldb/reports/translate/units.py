"""One language's side of some translation units, read from its tokens in memory."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.query.batches import Batch, batches, layout_of, portions
from colldb.query.hits import Hits
from colldb.query.view import CorpusView
from colldb.store.database import Database
from colldb.text.stream import Numbers, lists, running_total, runs

IDS = pa.list_(pa.int32())
_TEXTS = pa.schema({"document_id": pa.int32(), "ids": IDS, "opens": pa.list_(pa.bool_())})
_SAMPLE = 100  # as in the macro sampled_holdings
_PLACES_AT_ONCE = 1 << 22
_COMMON = 20_000  # tokens of a word that stands beside many others' translations, such as "de"
_BYTES_A_TOKEN = 16  # of a batch and its index


class _Index(NamedTuple):
    """A batch's tokens, sorted by term and then by position."""

    starts: Numbers  # by term id. The last two stand for all higher ids
    positions: Numbers
    document_ids: Numbers

    @classmethod
    def of(cls, batch: Batch) -> "_Index":
        ids = batch.values()
        keys = (ids.astype(np.int64) << 32) + np.arange(len(ids))
        keys.sort()
        positions = keys.astype(np.int32)
        documents = np.repeat(batch.layout.ids, batch.layout.sizes)[positions]
        return cls(running_total(np.append(np.bincount(ids), 0)), positions, documents)

    def extents(self, term_ids: Numbers) -> tuple[Numbers, Numbers]:
        """Where each term's tokens start, and how many they are."""
        known = np.minimum(term_ids, len(self.starts) - 2)
        return self.starts[known], self.starts[known + 1] - self.starts[known]

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self)


class Side:
    """`is_counted` tells, by document id, which units to look in. Its last item is false. `key`
    stands for that choice in what is remembered."""

    def __init__(
        self, database: Database, view: CorpusView, is_counted: Numbers, key: Hashable
    ) -> None:
        self.database, self.view, self._is_counted, self._key = database, view, is_counted, key

    @cached_property
    def _held_batches(self) -> list[Batch]:
        """Each step reads them all, and to list them takes a pass over the units. Only as many are
        held as the database could keep."""
        tokens = layout_of(self.database, self.view).sizes.sum()
        has_room = tokens * _BYTES_A_TOKEN <= self.database.spare_bytes
        return list(batches(self.database, self.view)) if has_room else []

    def _batches(self) -> Iterable[Batch]:
        return self._held_batches or batches(self.database, self.view)

    def texts(self, document_ids: Numbers, *, with_phrases: bool = False) -> pa.Table:
        """The rows of the macro `unit_lists` for some units. `opens` is filled `with_phrases`."""
        wanted, parts = np.unique(document_ids), [_TEXTS.empty_table()]
        for batch in self._batches():
            ids = batch.layout.ids
            here = np.searchsorted(ids, wanted.astype(ids.dtype))
            here = here[ids.take(here, mode="clip") == wanted]
            if len(here):
                sizes = batch.layout.sizes[here]
                at, offsets = runs(batch.firsts[here], sizes), running_total(sizes)
                opens = batch.starts("phrase")[at] if with_phrases else np.zeros(len(at), bool)
                columns = lists(batch.values()[at], offsets), lists(opens, offsets)
                parts.append(pa.table([batch.layout.ids[here], *columns], schema=_TEXTS))
        return pa.concat_tables(parts)

    def spread(self) -> Numbers:
        """By term id, the `units` of the macro `unit_spread`."""
        units = np.zeros(0, np.int64)
        for _, index in self._indexed():
            is_first = np.append(_is_new(index.document_ids), False)
            is_first[index.starts] = True
            is_first = is_first[:-1] & self._is_counted.take(index.document_ids, mode="clip")
            here = np.diff(running_total(is_first)[index.starts])
            units = np.pad(units, (0, max(len(here) - len(units), 0)))
            units[: len(here)] += here
        return units

    def hits(self, term_ids: Numbers) -> Iterator[tuple[Hits, Numbers]]:
        """All the tokens of some terms, each with its term's place among them."""
        for batch, index in self._indexed():
            starts, sizes = index.extents(term_ids)
            at = index.positions[runs(starts, sizes)]
            yield Hits(batch, at, at, {}), np.repeat(np.arange(len(term_ids)), sizes)

    def sampled(self, term_ids: Numbers) -> pa.Table:
        """The rows of the macro `sampled_holdings`."""
        indexes = [index for _, index in self._indexed()]
        extents = [index.extents(term_ids) for index in indexes]

        def sample(number: int) -> Numbers:
            held = np.concatenate(
                [
                    index.document_ids[starts[number] :][: sizes[number]]
                    for index, (starts, sizes) in zip(indexes, extents, strict=True)
                ]
            )
            held = held[self._is_counted.take(held, mode="clip") & _is_new(held)]
            return held[:: -(-len(held) // _SAMPLE)].copy()

        samples = [np.zeros(0, np.int32)]
        for number, term_id in enumerate(term_ids.tolist()):
            if sum(sizes[number] for _, sizes in extents) < _COMMON:
                samples.append(sample(number))
            else:
                key = "sampled units", self.view.layer, term_id, self._key
                samples.append(self.database.remembered(key, partial(sample, number)))
        terms = np.repeat(term_ids, [len(units) for units in samples[1:]])
        return pa.table({"term_id": terms, "document_id": np.concatenate(samples)})

    def holding(self, sequences: pa.Array) -> pa.Table:
        """`number, document_id`: the units that hold each of some lists of term ids."""
        sizes = pc.list_value_length(sequences).to_numpy()
        is_word = np.arange(sizes.max(initial=1)) < sizes[:, None]
        words = np.zeros(is_word.shape, np.int32)
        words[is_word] = sequences.flatten().to_numpy()
        schema = pa.schema({"number": pa.int64(), "document_id": pa.int32()})
        parts = [schema.empty_table()]
        for batch, index in self._indexed():
            for numbers, held in _places(batch, index, words, sizes):
                is_kept = self._is_counted.take(held, mode="clip")
                is_kept &= _is_new(held) | _is_new(numbers)
                parts.append(pa.table([numbers[is_kept], held[is_kept]], schema=schema))
        return pa.concat_tables(parts)

    def _indexed(self) -> Iterator[tuple[Batch, _Index]]:
        def with_index(batch: Batch) -> tuple[Batch, _Index]:
            key = "sorted tokens", self.view.layer, batch.first_address, batch.last_address
            return batch, self.database.remembered(key, lambda: _Index.of(batch))

        return map(with_index, self._batches())


def _is_new(values: Numbers) -> Numbers:
    is_new = np.ones(len(values), bool)
    is_new[1:] = values[1:] != values[:-1]
    return is_new


def _places(
    batch: Batch, index: _Index, words: Numbers, sizes: Numbers
) -> Iterator[tuple[Numbers, Numbers]]:
    """Each hit's row of `words`, and its document. A sequence is sought from its rarest word."""
    starts, counts = index.extents(words)
    rarest = np.where(words > 0, counts, len(batch) + 1).argmin(axis=1)
    rows, ids = np.arange(len(words)), batch.values()
    starts, counts = starts[rows, rarest], counts[rows, rarest]
    for part in portions(counts, _PLACES_AT_ONCE):
        numbers, tokens = np.repeat(rows[part], counts[part]), runs(starts[part], counts[part])
        first = index.positions[tokens] - rarest[numbers]
        for place in range(words.shape[1]):
            wanted = words[:, place][numbers]
            fits = (wanted == 0) | (ids.take(first + place, mode="clip") == wanted)
            numbers, tokens, first = numbers[fits], tokens[fits], first[fits]
        documents = batch.documents(index.positions[tokens])
        fits = first >= batch.firsts[documents]
        fits &= first + sizes[numbers] <= batch.firsts[documents + 1]
        yield numbers[fits], index.document_ids[tokens[fits]]
