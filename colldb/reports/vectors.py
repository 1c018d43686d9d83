"""`vectors`: dense word vectors, by truncated SVD of the sparse matrix."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from colldb.counting.plan import NEAR
from colldb.counting.stored import imported_name
from colldb.errors import UsageError, require
from colldb.options import Embedding
from colldb.reports import emptiness
from colldb.reports.planning import spans_of
from colldb.reports.svd import left_vectors
from colldb.reports.weights import Weighted
from colldb.results import Vectors
from colldb.runtime import progress
from colldb.store import vectors as stored
from colldb.store.database import Database
from colldb.store.expressions import column, sql
from colldb.store.steps import rows_of

_TOKENS_FOR_EACH_OCCURRENCE = 2_000_000  # so a word must be seen 50 times in 100 million


def vectors(database: Database, options: Embedding) -> Vectors:
    if (options.store or options.drop) and database.path is None:
        raise UsageError("Vectors are stored in a database. Make one first: colldb load DB PATH...")
    if options.drop:
        with database.writing() as session:
            stored.replace(session, None, None)
        return Vectors([], np.zeros((0, 1), np.float32), "")
    sparse = require("scipy.sparse", "scipy")
    if options.min_word_freq is None and imported_name(database, options.counts) is None:
        tokens = spans_of(database, options).tokens
        options = replace(options, min_word_freq=max(1, tokens // _TOKENS_FOR_EACH_OCCURRENCE))
    weighted = Weighted(database, options, NEAR, "ppmi_alpha")
    with progress.task("Counting"):
        words, matrix = _sparse_matrix(database, weighted, sparse)
    with progress.task("Factorising"):
        # A rare word's row is mostly noise, so it gets less say in the choice of dimensions.
        say = (words["freq"].to_numpy() ** options.frequency_weight).astype(np.float32)
        say /= say.mean()
        matrix.data *= np.repeat(say, np.diff(matrix.indptr))
        array = left_vectors(matrix, options.dimensions, options.singular_weight, options.seed)
        array /= say[:, None]
    if array.shape[1] < options.dimensions:
        progress.notice(f"The matrix has only {progress.counted(array.shape[1], 'dimension')}.")
    # A word that the kept dimensions miss has only rounding errors, and no direction.
    lengths = np.linalg.norm(array, axis=1)
    has_direction = lengths > 1e-6 * lengths.max()
    words, array = words.filter(has_direction), array[has_direction]
    caption = f"{len(words):,} words in {array.shape[1]} dimensions; {weighted.caption}"
    if options.store:
        _store(database, weighted, words, array, caption)
    for hint in emptiness.none_asked_for(options):
        progress.notice(hint)
    return Vectors(words["term"].to_pylist()[: options.top], array[: options.top], caption)


def _sparse_matrix(database: Database, weighted: Weighted, sparse: Any) -> tuple[pa.Table, Any]:
    """The words that have a cell, most frequent first, and their rows."""
    steps, table = weighted.steps, weighted.table
    rows, columns = table.passing(weighted.words)
    cells = weighted.cells(rows, columns)
    triples = rows_of(cells, "word_id", "collocate_id", sql("value::FLOAT"))
    found = database.table(steps.finish(triples.where(sql("value <> 0"))))
    if not len(found):
        causes = weighted.causes.no_text() or [emptiness.untried(weighted.causes.options)]
        raise UsageError(f"No cell differs from 0, so there are no vectors. {causes[0]}".strip())
    row, context, values = (part.to_numpy() for part in found.columns)
    del found
    listed = rows_of(table.axis_margins(rows), "term_id", "term", sql("coalesce(freq, f1) AS freq"))
    listed = listed.order_by(column("freq").desc(), column("term"))
    terms = database.table(steps.finish(listed))
    ids = terms["term_id"].to_numpy()

    is_row = np.isin(ids, row, kind="table")
    places = np.zeros(ids.max() + 1, np.int32)
    places[ids[is_row]] = np.arange(is_row.sum())
    context = context - context.min()  # a document's id is negative
    context = (np.cumsum(np.bincount(context) > 0, dtype=np.int32) - 1)[context]
    return terms.filter(is_row), sparse.csr_array((values, (places[row], context)))


def _store(database: Database, weighted: Weighted, words: pa.Table, array: Any, about: str) -> None:
    source = weighted.source
    lists = pa.FixedSizeListArray.from_arrays(array.ravel(), array.shape[1])
    with database.writing() as session:
        stored.replace(
            session,
            words.select(["term_id", "freq"]).append_column("vector", lists),
            {
                "caption": about,
                "layer": source.layer,
                "base": source.base,
                "imported": source.imported,
            },
        )
