"""Draws, sorts and pages a concordance's spans, which come and go as a series of tables."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from colldb.query.hits import Hits
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import column, func
from colldb.store.queries import table
from colldb.store.steps import Steps, macro, rows_of, value
from colldb.store.supplied import Supplied
from colldb.text.stream import Numbers

KEYS = ("first_word", "second_word", "third_word")  # term ids, or 0 for no word
_ROWS_AT_ONCE = 1 << 20


def words_beside(hits: Hits, side: str, within: str) -> list[Numbers]:
    """The `KEYS`: the words on the `left` or `right`, nearest first, or those of the `match`."""
    values, keys = hits.batch.values(), []
    for place in range(len(KEYS)):
        if side == "match":
            positions = np.where(hits.first + place <= hits.last, hits.first + place, -1)
        else:
            positions = hits.beside(place + 1 if side == "right" else -place - 1, within)
        keys.append(np.where(positions < 0, 0, values[positions]))
    return keys


def drawn(
    executor: SqlExecutor, parts: Iterable[pa.Table], total: int, size: int, seed: int
) -> Iterator[pa.Table]:
    """A random sample of the `total` rows, in their order."""
    lots = executor.table(rows_of(macro("drawn_lines", total, min(size, total), seed)))
    places, start = np.sort(lots["line"].to_numpy()) - 1, 0
    for part in parts:
        low, high = np.searchsorted(places, [start, start + len(part)])
        yield part.take(places[low:high] - start)
        start += len(part)


def collated(
    executor: SqlExecutor, parts: Iterable[pa.Table], most: int | None
) -> Iterator[pa.Table]:
    """The rows by their `KEYS`, or at least the first `most`. Ties keep their order."""
    held, rows = [], 0
    for part in parts:
        held.append(part)
        rows += len(part)
        if most is not None and rows > 2 * most + _ROWS_AT_ONCE:
            spans = pa.concat_tables(held)
            held, rows = [spans.take(_ranking(executor, spans)[:most])], most
    if not rows:
        return
    spans = pa.concat_tables(held)
    ranking = _ranking(executor, spans)[:most]
    for start in range(0, len(ranking), _ROWS_AT_ONCE):
        yield spans.take(ranking[start : start + _ROWS_AT_ONCE])


def _ranking(executor: SqlExecutor, spans: pa.Table) -> Numbers:
    keys = [spans[name].to_numpy() for name in KEYS]
    is_used = np.zeros(max(ids.max() for ids in keys) + 1, bool)
    for ids in keys:
        is_used[ids] = True
    steps, used = Steps(), pa.table({"term_id": np.flatnonzero(is_used)})
    # For a language that ICU does not know, it takes its root collation.
    key = func.icu_sort_key(column("term"), value(executor.settings().get("lang") or "root"))
    wanted = column("term_id").in_(rows_of(steps.add("used", Supplied(lambda: [used]))))
    ranked = rows_of(table("terms"), "term_id").where(wanted).order_by(key, column("term"))
    in_order = executor.table(steps.finish(ranked))[0].to_numpy()
    rank_of = np.zeros(len(is_used), np.int32)
    rank_of[in_order] = np.arange(len(in_order)) + 1
    return np.lexsort([rank_of[ids] for ids in reversed(keys)])


def sliced(parts: Iterable[pa.Table], start: int, stop: int | None) -> Iterator[pa.Table]:
    """The rows from `start` up to `stop`. No part is asked for past those."""
    seen = 0
    for part in parts:
        end = len(part) if stop is None else min(len(part), stop - seen)
        if start - seen < end:
            yield part[max(start - seen, 0) : end]
        seen += len(part)
        if stop is not None and seen >= stop:
            return
