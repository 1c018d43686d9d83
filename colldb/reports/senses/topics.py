"""Word vectors that tell what a passage is about, made from a sample of the corpus's own text."""

import numpy as np
import pyarrow as pa

from colldb.query.batches import Batch, batches
from colldb.query.view import CorpusView
from colldb.reports.senses.arrays import main_axes
from colldb.reports.senses.contexts import capitalised
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import sql
from colldb.store.steps import Step, Steps, macro, rows_of
from colldb.store.supplied import Supplied
from colldb.text.stream import Numbers, runs

_MOST_BATCHES = 4
_SAMPLE = 1_500_000  # tokens
_STRETCH = 500
_TOO_COMMON = 40
_WORDS, _CONTEXTS, _DIMENSIONS = 4000, 1500, 80
_MOST_PAIRS = 2_000_000
_WINDOWS = 3, 10  # the least and the most; a small sample gets a wide one


def supplied(steps: Steps, name: str, rows: pa.Table) -> Step:
    return steps.add(name, Supplied(lambda: [rows]), materialized=None)


def word_vectors(
    executor: SqlExecutor, view: CorpusView, hit_addresses: Numbers
) -> tuple[Numbers, Numbers]:
    """Some terms' ids, and a vector for each. No pair is counted across one of the hits, so that the
    vectors know nothing of whether a hit's two sides agree."""
    tokens = _sample(executor, view, hit_addresses)
    terms, freqs = _vocabulary(executor, tokens)
    ids = tokens["term_id"].to_numpy()
    rank_of = np.full(ids.max(initial=0) + 1, -1, np.int16)
    rank_of[terms] = np.arange(len(terms))
    ranks = rank_of[ids]
    pairs = _pairs(ranks[ranks >= 0], tokens["stretch"].to_numpy()[ranks >= 0])
    steps = Steps()
    cells = macro("topic_cells", supplied(steps, "pairs", pairs), _CONTEXTS)
    word, context, score = executor.table(steps.finish(rows_of(cells))).columns
    matrix = np.zeros((len(terms), min(len(terms), _CONTEXTS)), np.float32)
    matrix[word.to_numpy(), context.to_numpy()] = score.to_numpy()
    values, axes = main_axes(matrix, _DIMENSIONS)
    vectors = matrix @ (axes / np.sqrt(values))
    return terms, vectors - (freqs / freqs.sum()).astype(np.float32) @ vectors


def _sample(executor: SqlExecutor, view: CorpusView, hit_addresses: Numbers) -> pa.Table:
    """Tokens of evenly spread stretches, in order. A hit or an edge starts a new `stretch`."""
    every = list(batches(executor, view))
    chosen = every[:: -(-len(every) // _MOST_BATCHES)]
    step = max(_STRETCH, _STRETCH * sum(int(b.in_spans().sum()) for b in chosen) // _SAMPLE)
    tokens = pa.concat_tables(_stretches(view, batch, step, hit_addresses) for batch in chosen)
    return tokens.append_column("stretch", pa.array(np.cumsum(tokens["is_first"].to_numpy())))


def _stretches(view: CorpusView, batch: Batch, step: int, hit_addresses: Numbers) -> pa.Table:
    firsts = np.arange(0, len(batch), step)
    at = batch.only_in_spans(runs(firsts, np.minimum(_STRETCH, len(batch) - firsts)))
    is_here = (batch.first_address <= hit_addresses) & (hit_addresses <= batch.last_address)
    is_hit = np.zeros(len(batch), bool)
    is_hit[batch.positions(hit_addresses[is_here])] = True
    at = at[~is_hit[at]]
    return pa.table(
        {
            "term_id": batch.values()[at],
            "document_id": batch.document_ids(at),
            "is_capitalised": capitalised(view, batch, at),
            "is_first": batch.starts("document")[at] | (np.diff(at, prepend=-2) > 1),
        }
    )


def _vocabulary(executor: SqlExecutor, tokens: pa.Table) -> tuple[Numbers, Numbers]:
    """The commonest general words and their frequencies, less the few at the very top."""
    steps = Steps()
    given = supplied(steps, "sample", tokens.drop_columns(["is_first", "stretch"]))
    words = rows_of(macro("general_words", given)).order_by(sql("freq DESC"), sql("term_id"))
    terms, freqs = (part.to_numpy() for part in executor.table(steps.finish(words)).columns)
    first = min(_TOO_COMMON, len(terms) // 25)
    return terms[first : first + _WORDS], freqs[first : first + _WORDS]


def _pairs(ranks: Numbers, stretches: Numbers) -> pa.Table:
    """Each meeting of two words in a window, in which other words take no room."""
    lows, highs = [], []
    for distance in range(1, np.clip(_MOST_PAIRS // (len(ranks) + 1), *_WINDOWS) + 1):
        meet = stretches[distance:] == stretches[:-distance]
        lows.append(np.minimum(ranks[distance:], ranks[:-distance])[meet])
        highs.append(np.maximum(ranks[distance:], ranks[:-distance])[meet])
    return pa.table({"low": np.concatenate(lows), "high": np.concatenate(highs)})
