"""Writes the token stream as rows of `blocks`, `token_attributes` and `contractions`."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.store import capacity, documents
from colldb.store.lexicon import Lexicon
from colldb.store.regions import RegionWriter
from colldb.store.session import Session
from colldb.text.stream import (
    ATTRIBUTE,
    PHRASE,
    SENTENCE,
    Numbers,
    cut_at,
    lists,
    offsets_and_bytes,
    running_total,
    runs,
    strings,
)

Columns = dict[str, Numbers]

_END = -1  # in place of a word's id, where a document closes
_LABELLED = {"pos": "tags", "relation": "relations"}
_CONTRACTION = ("size", "form_id", "word_id")
_NO_VALUE = ("", "_")


class BlockWriter:
    """Appends a stream. The last, unfilled block of an open document waits for the next table."""

    def __init__(self, session: Session, lang: str | None, *, keeps_forms: bool = True) -> None:
        self._session = session
        self._lexicon = Lexicon(session, lang, keeps_forms=keeps_forms)
        self._size: int = session.value("SELECT _internal.block_size()")
        self.next_block: int = session.value("SELECT coalesce(max(block_id), 0) + 1 FROM blocks")
        self.next_document = documents.next_id(session)
        self._regions = RegionWriter(session, self.next_document)
        self._waiting: tuple[Columns, pa.Array] | None = None
        self._tokens_written = 0  # of the open document
        self._sentences_written = 0

    def write(self, table: pa.Table) -> Numbers:
        """Returns the length of each document that the table closes."""
        columns, gaps = self._as_ids(table), self._regions.write(table)
        if self._waiting:
            columns = _joined(self._waiting[0], columns)
            gaps = pa.concat_arrays([self._waiting[1], gaps])

        # Rows of each document here; the last is still open, and gives only its full blocks. It
        # keeps at least one token back, so that its closing gap has a block to go to.
        ends = np.flatnonzero(columns["words"] == _END)
        firsts = np.concatenate([[0], ends + 1])
        sizes = np.append(ends, len(gaps)) - firsts
        sizes[-1] = max(sizes[-1] - 1, 0) // self._size * self._size
        rest = firsts[-1] + sizes[-1]
        self._waiting = (
            {k: v[rest:].copy() for k, v in columns.items()},
            pa.concat_arrays([gaps[rest:]]),
        )

        capacity.check_id(self.next_document + len(ends) - 1, "documents")
        capacity.check_document(self._tokens_written + int(sizes[0]))
        sentences = self._insert(columns, gaps, firsts, sizes) if sizes.any() else 0
        sizes[0] += self._tokens_written
        self._tokens_written = int(sizes[-1])
        self._sentences_written = sentences + (0 if len(ends) else self._sentences_written)
        self.next_document += len(ends)
        return sizes[:-1]

    def _as_ids(self, table: pa.Table) -> Columns:
        def ids(name: str, of_spelling: Numbers, absent: int) -> Numbers:
            codes = table[name].chunk(0).indices.fill_null(-1).to_numpy()
            return np.append(of_spelling, np.int32(absent)).take(codes)

        def spellings(name: str) -> pa.Array:
            return table[name].chunk(0).dictionary

        # These go first, so that their few values get low ids, which take less room.
        columns = {}
        for name in table.column_names:
            if name.startswith(ATTRIBUTE):
                found = pc.is_in(spellings(name), strings(_NO_VALUE))
                is_missing = found.to_numpy(zero_copy_only=False)
                values = np.zeros(len(is_missing), np.int32)
                values[~is_missing] = self._lexicon.exact(spellings(name).filter(~is_missing))
                columns[name] = ids(name, values, 0)
        for name, stored_as in _LABELLED.items():
            if name in table.column_names:
                columns[stored_as] = ids(name, self._lexicon.labels(spellings(name)), 0)

        forms, words = self._lexicon.terms(spellings("form"))
        columns["words"] = ids("form", words, _END)
        if (forms != words).any():
            columns["cased"] = ids("form", np.where(forms == words, np.int32(0), forms), 0)
        columns["level"] = table["level"].to_numpy()
        if "lemma" in table.column_names:
            cased_lemmas, lemmas = self._lexicon.terms(spellings("lemma"))
            columns["lemmas"] = ids("lemma", lemmas, 0)
            columns[ATTRIBUTE + "cased_lemma"] = ids("lemma", cased_lemmas, 0)
        if "contraction" in table.column_names:
            forms, words = self._lexicon.terms(spellings("contraction"))
            columns["form_id"] = ids("contraction", forms, 0)
            columns["word_id"] = ids("contraction", words, 0)
            columns["size"] = table["contraction_size"].to_numpy()
        if "head" in table.column_names:
            columns["heads"] = table["head"].to_numpy()
        return columns

    def _insert(self, columns: Columns, gaps: pa.Array, firsts: Numbers, sizes: Numbers) -> int:
        """Returns the number of sentences that were written of the open document."""
        counts = -(-sizes // self._size)
        document = np.repeat(np.arange(len(sizes)), counts)
        skipped = runs(np.zeros_like(counts), counts) * self._size
        lengths = np.minimum(sizes[document] - skipped, self._size)
        offsets = running_total(lengths)
        capacity.check_id(self.next_block + len(lengths) - 1, f"blocks of {self._size} tokens")
        block_ids = np.arange(len(lengths), dtype=np.int32) + self.next_block
        self.next_block += len(lengths)

        is_token = columns["words"][: firsts[-1] + sizes[-1]] != _END
        tokens = {name: values[: len(is_token)][is_token] for name, values in columns.items()}
        position = skipped + 1 + np.where(document == 0, self._tokens_written, 0)
        tokens["level"][offsets[:-1][position == 1]] = SENTENCE
        block_of = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)

        def places(chosen: Numbers) -> tuple[Numbers, Numbers]:
            within = (chosen - offsets[block_of[chosen]] + 1).astype(np.uint8)
            return within, np.searchsorted(chosen, offsets)

        forms = tokens.get("cased", np.zeros(0, np.int32))
        cased = np.flatnonzero(forms != 0)
        cased_at, cased_offsets = places(cased)
        sentence_at, sentences = places(np.flatnonzero(tokens["level"] == SENTENCE))
        first_block = running_total(counts)
        before = sentences[:-1] - sentences[first_block[document]]
        gap_offsets, gap_bytes = offsets_and_bytes(gaps)
        # A document's last block takes the gap before the closing row too.
        first_row = firsts[document] + skipped
        last_row = (
            first_row
            + lengths
            + ((skipped + lengths == sizes[document]) & (document < len(sizes) - 1))
        )
        bounds = gap_offsets[np.stack([first_row, last_row], axis=1).ravel()]

        rows = {
            "block_id": block_ids,
            "document_id": document + self.next_document,
            "position": position,
            "sentences_before": before + np.where(document == 0, self._sentences_written, 0),
            "words": lists(tokens["words"], offsets),
            "sentence_starts": lists(sentence_at, sentences),
            "phrase_starts": lists(*places(np.flatnonzero(tokens["level"] >= PHRASE))),
            "cased_at": lists(cased_at, cased_offsets),
            "cased": lists(forms[cased], cased_offsets),
            "gaps": cut_at(bounds, gap_bytes).take(np.arange(0, len(bounds), 2)),
        }
        for name in tokens.keys() & {"lemmas", "tags", "heads", "relations"}:
            values = tokens[name]
            is_bare = ~_has_value(values, offsets)
            if name == "lemmas":  # a token without one stands for itself
                values = np.where(values == 0, tokens["words"], values)
            rows[name] = pa.ListArray.from_arrays(
                offsets.astype(np.int32), values, mask=pa.array(is_bare)
            )
        self._session.insert("blocks", pa.table(rows))
        self._insert_attributes(tokens, block_ids, offsets)
        if "size" in tokens:
            opening = np.flatnonzero(tokens["size"])
            addresses = block_ids[block_of[opening]] * np.int64(self._size) + places(opening)[0]
            contractions = {name: tokens[name][opening] for name in _CONTRACTION}
            self._session.insert("contractions", pa.table({"address": addresses, **contractions}))
        return int(sentences[-1] - sentences[first_block[-2]])

    def _insert_attributes(self, tokens: Columns, block_ids: Numbers, offsets: Numbers) -> None:
        parts = []
        for name, values in tokens.items():
            if name.startswith(ATTRIBUTE):
                rows = {
                    "attribute": pa.repeat(name.removeprefix(ATTRIBUTE), len(block_ids)),
                    "block_id": block_ids,
                    "ids": lists(values, offsets),
                }
                parts.append(pa.table(rows).filter(_has_value(values, offsets)))
        if parts:
            self._session.insert("token_attributes", pa.concat_tables(parts))


def _has_value(values: Numbers, offsets: Numbers) -> Numbers:
    """For each block, whether any of its values is not 0."""
    return np.logical_or.reduceat(values != 0, offsets[:-1])


def _joined(earlier: Columns, later: Columns) -> Columns:
    """Rows of both. An annotation that one side lacks is 0 there."""

    def column(columns: Columns, name: str) -> Numbers:
        return columns[name] if name in columns else np.zeros(len(columns["words"]), np.int32)

    names = earlier | later if len(earlier["words"]) else later
    return {name: np.concatenate([column(earlier, name), column(later, name)]) for name in names}
