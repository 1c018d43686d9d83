"""Which words `similar` offers by default. A rare word's few contexts fit another's by chance, and a
word of one book, such as a name, is like whatever that book sets beside it."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from colldb.errors import flag
from colldb.query.spans import Spans
from colldb.query.view import CorpusView
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import Expression, column, sql
from colldb.store.queries import Query, table
from colldb.store.steps import Steps, macro, rows_of
from colldb.store.supplied import Supplied
from colldb.wording import worded

_WORDS_KEPT = 100  # at least, so that a small corpus still has neighbours
_ROOT_FOR_EACH_OCCURRENCE = 5  # the cube root of the tokens: 9 times in 100,000, 43 in 10 million
_LEAST_DOCS = 3
_MANY_DOCUMENTS = 20


@dataclass(frozen=True)
class Usual:
    """`conditions` are on a word's id."""

    conditions: tuple[Expression, ...] = ()
    caption: str = ""


def in_text(
    executor: SqlExecutor, steps: Steps, spans: Spans, word_id: Expression, *, dense: bool = False
) -> Usual:
    """With `dense`, the words and their frequencies are those of the stored vectors."""

    def spread() -> Query:
        own = Steps()
        view = CorpusView.of(executor, own, spans, strict=False)
        terms = own.add("terms_in_text", macro("term_spread", view.stream))
        if not dense:
            return own.finish(rows_of(terms))
        joined = (
            table("stored_vectors")
            .alias("v")
            .outerjoin(terms.alias("t"), sql("v.term_id = t.term_id"))
        )
        return own.finish(rows_of(joined, sql("v.term_id, v.freq, coalesce(docs, 0) AS docs")))

    words = executor.remembered(("spread of terms", spans, dense), lambda: executor.table(spread()))
    freq, docs = words["freq"].to_numpy(), words["docs"].to_numpy()
    least_freq = _least_freq(words)
    are_spread = np.count_nonzero((freq >= least_freq) & (docs >= _LEAST_DOCS)) >= _WORDS_KEPT
    least_docs = _LEAST_DOCS if are_spread and spans.documents >= _MANY_DOCUMENTS else 1
    if least_freq == least_docs == 1:
        return Usual()
    kept = rows_of(steps.add("spread", Supplied(lambda: [words], spread)), "term_id")
    kept = kept.where(column("freq") >= least_freq, column("docs") >= least_docs)
    return Usual((word_id.in_(kept),), _caption(least_freq, least_docs))


def in_counts(executor: SqlExecutor, steps: Steps, words: Query, word_id: Expression) -> Usual:
    """Where there is no text. `words` gives `term_id, freq`."""
    if (least_freq := _least_freq(executor.table(steps.finish(words)))) == 1:
        return Usual()
    kept = rows_of(steps.add("frequencies", words), "term_id").where(column("freq") >= least_freq)
    return Usual((word_id.in_(kept),), _caption(least_freq, 1))


def _least_freq(words: pa.Table) -> int:
    freq = np.sort(words["freq"].cast(pa.float64(), safe=False).fill_null(0).to_numpy())
    if len(freq) < _WORDS_KEPT:
        return 1
    return max(1, int(min(np.cbrt(freq.sum()) / _ROOT_FOR_EACH_OCCURRENCE, freq[-_WORDS_KEPT])))


def _caption(least_freq: int, least_docs: int) -> str:
    limits = [f"under {least_freq} times"] * (least_freq > 1)
    limits += [f"in under {least_docs} documents"] * (least_docs > 1)
    return worded(
        f"; without words seen {' or '.join(limits)} ({flag('min_word_freq', 1)} has all)"
    )
