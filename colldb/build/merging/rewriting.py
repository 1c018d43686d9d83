"""Joins candidates of some documents' tokens, and lays the result out as blocks."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.store.lexicon import Lexicon
from colldb.store.session import Session
from colldb.text.stream import Numbers, lists, running_total, runs

_ANNOTATIONS = ("tags", "heads", "relations")
_STARTS = ("sentence_starts", "phrase_starts")
_OUTSIDE = 100  # a token whose head lies outside its unit is the head, whatever the tags
_SPELL = "SELECT term_id, term FROM terms WHERE term_id IN (SELECT term_id FROM sought)"


@dataclass
class Tokens:
    """Whole documents, an array a column. `address` is that of each token's first word, and
    `words` its number of words."""

    columns: dict[str, Numbers]

    def __len__(self) -> int:
        return len(self.columns["ids"])

    @classmethod
    def of(cls, blocks: pa.Table) -> Self:
        """From rows shaped like `merged_blocks`, in order; `offsets` is NULL for plain words."""
        sizes = pc.list_value_length(blocks["ids"]).to_numpy()
        firsts = running_total(sizes)

        def flat(name: str) -> Numbers:
            return pc.list_flatten(blocks[name]).to_numpy()

        columns = {
            "ids": flat("ids"),
            "document": np.repeat(blocks["document_id"].to_numpy(), sizes),
        }
        if blocks["offsets"].null_count:
            columns["address"] = runs(blocks["word_address"].to_numpy(), sizes)
            columns["words"] = np.ones(firsts[-1], np.int32)
        else:
            offsets, own = flat("offsets"), runs(firsts[:-1] + np.arange(len(sizes)), sizes)
            columns["address"] = np.repeat(blocks["word_address"].to_numpy(), sizes) + offsets[own]
            columns["words"] = offsets[own + 1] - offsets[own]
        for name in _STARTS:
            counts = pc.list_value_length(blocks[name]).to_numpy()
            columns[name] = np.zeros(firsts[-1], bool)
            columns[name][np.repeat(firsts[:-1], counts) + flat(name) - 1] = True
        for name in _ANNOTATIONS:
            if blocks[name].null_count < len(blocks):
                columns[name] = np.zeros(firsts[-1], np.int32)
                columns[name][np.repeat(pc.is_valid(blocks[name]).to_numpy(), sizes)] = flat(name)
        return cls(columns)

    def joined(
        self, starts: Numbers, sizes: Numbers, units: Numbers, strengths: Numbers
    ) -> "Tokens":
        """With each candidate as one token, whose id is in `units`, annotated as its head is."""
        old, members = self.columns, runs(starts, sizes)
        is_kept = np.ones(len(self), bool)
        is_kept[members] = False
        is_kept[starts] = True
        new = {name: values[is_kept] for name, values in old.items()}
        joined_at = starts - running_total(sizes - 1)[:-1]
        new["ids"][joined_at] = units
        new["words"][joined_at] = np.diff(
            running_total(old["words"][members])[running_total(sizes)]
        )
        if len(starts) and (annotations := old.keys() & _ANNOTATIONS):
            heads, number = np.flatnonzero(is_kept), np.cumsum(is_kept) - 1
            heads[joined_at] = self._heads(members, sizes, number, strengths)
            new |= {name: old[name][heads] for name in annotations}
            if "heads" in new:
                distances = number[heads + new["heads"]] - np.arange(len(heads))
                new["heads"] = distances.astype(np.int32)
        return Tokens(new)

    def _heads(
        self, members: Numbers, sizes: Numbers, number: Numbers, strengths: Numbers
    ) -> Numbers:
        """Of equals, the head is the second of two (tea cup) and the first of more (cup of tea)."""
        old, score = self.columns, np.zeros(len(members), int)
        if "tags" in old:
            score += strengths[old["tags"][members]]
        if "heads" in old:
            head = old["heads"][members]
            score += _OUTSIDE * ((head == 0) | (number[members + head] != number[members]))
        preference = np.where(np.repeat(sizes, sizes) == 2, members, -members)
        order = np.lexsort((preference, score, number[members]))
        return members[order[running_total(sizes)[1:] - 1]]

    def as_blocks(self, block_size: int) -> pa.Table:
        """Rows of `merged_blocks`, less their layer and their ids."""
        columns = self.columns
        owners = columns["document"]
        firsts = np.flatnonzero(np.append(True, owners[1:] != owners[:-1])[: len(self)])
        documents, lengths = owners[firsts], np.diff(firsts, append=len(self))
        counts = -(-lengths // block_size)
        skipped = runs(np.zeros_like(counts), counts) * block_size
        bounds = np.append(np.repeat(firsts, counts) + skipped, len(self))
        opening, sizes = bounds[:-1], np.diff(bounds)
        words = running_total(columns["words"])
        offsets = np.insert(words[1:] - np.repeat(words[opening], sizes), opening, 0)
        rows = {
            "document_id": np.repeat(documents, counts),
            "position": skipped + 1,
            "ids": lists(columns["ids"], bounds),
            "word_address": columns["address"][opening],
            "offsets": lists(offsets.astype(np.int32), running_total(sizes + 1)),
        }
        for name in _STARTS:
            at = np.flatnonzero(columns[name])
            cuts = np.searchsorted(at, bounds)
            rows[name] = lists((at - np.repeat(opening, np.diff(cuts)) + 1).astype(np.uint8), cuts)
        rows |= {name: lists(columns[name], bounds) for name in _ANNOTATIONS if name in columns}
        return pa.table(rows)


def unit_ids(
    session: Session, lexicon: Lexicon, ids: Numbers, starts: Numbers, sizes: Numbers
) -> Numbers:
    """The id of each candidate's term: its tokens' terms, with spaces between."""
    if not len(starts):
        return ids[:0]
    parts = ids[runs(starts, sizes)]
    is_used = np.bincount(parts).astype(bool)
    with session.showing("sought", pa.table({"term_id": np.flatnonzero(is_used)})):
        terms = session.table(_SPELL).sort_by("term_id")["term"].combine_chunks()
    spelt = terms.take((np.cumsum(is_used) - 1)[parts])
    units = pa.ListArray.from_arrays(running_total(sizes).astype(np.int32), spelt)
    coded = pc.binary_join(units, " ").dictionary_encode()
    return lexicon.terms(coded.dictionary)[0][coded.indices.to_numpy()]
