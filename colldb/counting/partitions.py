"""Pair counts that are too many for memory. The text is counted a range of blocks at a time, and the
counts wait in a file until they are added up, a partition of the pairs at a time."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO

import numpy as np
import pyarrow as pa

from colldb.errors import ColldbError
from colldb.query.batches import block_size, has_spans, layout_of, places_among
from colldb.query.view import CorpusView
from colldb.runtime.progress import stage
from colldb.store.executor import SqlExecutor
from colldb.store.steps import Steps, macro, rows_of
from colldb.store.supplied import Supplied
from colldb.text.stream import running_total

LEAST_AT_ONCE, MOST_AT_ONCE = 1 << 22, 1 << 27  # co-occurrences
_BYTES_EACH = 14  # of the memory limit: about one in five is a new pair in some thread's table
_LIMIT = "SELECT try(parse_formatted_bytes(current_setting('memory_limit')))"

Blocks = tuple[int, int]  # the ids of the first and the last


def number_of_parts(executor: SqlExecutor, cooccurrences: int) -> int:
    if cooccurrences <= LEAST_AT_ONCE:
        return 1
    limit = executor.facts(_LIMIT)[0][0]
    fitting = min(limit // _BYTES_EACH, MOST_AT_ONCE) if limit else MOST_AT_ONCE
    return -(-cooccurrences // max(fitting, LEAST_AT_ONCE))


def block_ranges(executor: SqlExecutor, view: CorpusView, number: int) -> list[Blocks]:
    """At most so many, which hold about equal shares of a view's tokens."""
    layout, size = layout_of(executor, view), block_size(executor)
    is_chosen = has_spans(executor, view.spans, layout)
    addresses, firsts = layout.addresses[is_chosen], running_total(layout.sizes[is_chosen])
    tokens = np.linspace(0, firsts[-1] - 1, number + 1).astype(np.int64)
    documents = places_among(firsts[:-1], tokens)
    *starts, last = ((addresses[documents] + tokens - firsts[documents] - 1) // size).tolist()
    starts = sorted(set(starts))
    return list(zip(starts, [*(start - 1 for start in starts[1:]), last], strict=True))


def added_up(
    executor: SqlExecutor, ranges: Sequence[Blocks], counted: Callable[[Blocks], pa.Table]
) -> Iterator[pa.Table]:
    """`word_id, collocate_id, f12` over all the ranges. No pair is in two tables."""
    number = len(ranges)
    with _scratch_file() as file:
        writer = None
        for blocks in stage("Counting pairs", ranges):
            for batch in _partitioned(counted(blocks), number):
                writer = writer or pa.ipc.new_file(file, batch.schema)
                writer.write(batch)
        assert writer is not None
        writer.close()
        reader = pa.ipc.open_file(file)
        for partition in stage("Adding up", range(number)):
            yield _added(executor, reader, range(partition, reader.num_record_batches, number))


@contextmanager
def _scratch_file() -> Iterator[IO[bytes]]:
    """It has no name, so it is gone however the process ends."""
    try:
        with tempfile.TemporaryFile() as file:
            yield file
    except OSError as error:
        raise ColldbError(
            f"Large counts wait in {tempfile.gettempdir()}, which failed: {error.strerror or error}. "
            "Nothing was changed. Free some space, or name another folder in TMPDIR."
        ) from error


def _partitioned(counts: pa.Table, number: int) -> Iterator[pa.RecordBatch]:
    """A batch for each partition, in turn."""
    columns = {name: counts[name].to_numpy() for name in counts.column_names}
    partitions = (columns["word_id"] ^ columns["collocate_id"]) % number
    order = np.argsort(partitions.astype(np.min_scalar_type(number)), kind="stable")
    for rows in np.split(order, np.cumsum(np.bincount(partitions, minlength=number))[:-1]):
        yield pa.record_batch({name: values[rows] for name, values in columns.items()})


def _added(executor: SqlExecutor, reader: pa.RecordBatchFileReader, batches: range) -> pa.Table:
    # A query lingers until garbage is collected, so it must not hold its rows.
    rows = Supplied(lambda: [pa.Table.from_batches(map(reader.get_batch, batches))])
    steps = Steps()
    parts = steps.add("parts", rows)
    return executor.table(steps.finish(rows_of(macro("added_counts", parts))))
