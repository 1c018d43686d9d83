"""The words and the whole text of translation units, in one language."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.options import Scope
from colldb.query.batches import batches, layout_of
from colldb.reports.lines import SENTENCE_ENDS, with_text
from colldb.reports.planning import view_of
from colldb.store.executor import SqlExecutor
from colldb.store.steps import Steps, rows_of
from colldb.store.supplied import Supplied
from colldb.text.stream import Numbers, running_total, runs


def whole_texts(
    side: SqlExecutor, document_ids: Numbers, marked: Numbers | None = None, mark: str = ""
) -> pa.Array:
    """Each unit's text as written, on one line, or NULL where it has no word in that language.
    `mark` goes around the words at the addresses `marked`, which are in order."""
    steps = Steps()
    view = view_of(side, steps, Scope())
    layout = layout_of(side, view)
    is_asked = np.isin(layout.ids, document_ids)
    ids, first = layout.ids[is_asked], layout.addresses[is_asked]
    if not len(ids):
        return pa.nulls(len(document_ids), pa.string())
    last = first + layout.sizes[is_asked] - 1
    marked = np.zeros(0, np.int64) if marked is None else marked
    owners = np.searchsorted(last, marked)
    is_inside = marked >= np.append(first, np.iinfo(np.int64).max)[owners]
    sizes = np.bincount(owners[is_inside], minlength=len(ids))
    near = pa.ListArray.from_arrays(running_total(sizes), marked[is_inside])
    spans = pa.table(
        [ids, ids, first, last, near, first, last],
        names=["line", "document_id", "opening", "closing", "near", *SENTENCE_ENDS],
    )
    listed = rows_of(Supplied(lambda: [spans]))
    _, lines = with_text(steps, view, listed, 0, in_sentence=True, mark=mark)
    texts = side.table(steps.finish(rows_of(lines, "line", "whole")))
    places = pc.index_in(pa.array(document_ids, texts["line"].type), texts["line"].combine_chunks())
    return texts["whole"].take(places).combine_chunks()


class UnitWords:
    """The words of some units, in which sequences of words are looked for."""

    def __init__(self, side: SqlExecutor, document_ids: Numbers, layer: str = "word") -> None:
        parts = [np.zeros((3, 0), np.int64)]
        for batch in batches(side, view_of(side, Steps(), Scope(layer=layer))):
            is_asked = np.isin(batch.layout.ids, document_ids)
            if is_asked.any():
                at = runs(batch.firsts[:-1][is_asked], batch.layout.sizes[is_asked])
                parts.append(
                    np.stack([batch.document_ids(at), batch.addresses(at), batch.values()[at]])
                )
        self._units, self._addresses, self._words = np.concatenate(parts, axis=1)
        self._by_word = np.argsort(self._words, kind="stable")
        self._sorted = self._words[self._by_word]

    def places(self, term_ids: Sequence[int]) -> tuple[Numbers, Numbers]:
        """The unit and the first address of each place where these words stand in a row."""
        low, high = np.searchsorted(self._sorted, [term_ids[0], term_ids[0] + 1])
        at = self._by_word[low:high]
        at = at[at + len(term_ids) <= len(self._words)]
        for step, term_id in enumerate(term_ids[1:], 1):
            at = at[
                (self._words[at + step] == term_id) & (self._units[at + step] == self._units[at])
            ]
        return self._units[at], self._addresses[at]

    def commonest_at(self, openings: Numbers, length: int) -> list[int]:
        """The words that most often stand at some places, which start at these addresses."""
        at = np.searchsorted(self._addresses, openings)[:, None] + np.arange(length)
        wordings, counts = np.unique(self._words[at], axis=0, return_counts=True)
        return wordings[counts.argmax()].tolist()

    def first_of(self, choices: Iterable[Sequence[int]]) -> Numbers:
        """In each unit, the addresses of the words of the first choice that it holds. In order."""
        served, found = np.zeros(0, np.int64), [np.zeros(0, np.int64)]
        for term_ids in choices:
            units, openings = self.places(term_ids)
            openings = openings[~np.isin(units, served)]
            found.append(runs(openings, np.full(len(openings), len(term_ids))))
            served = np.union1d(served, units)
        return np.unique(np.concatenate(found))
