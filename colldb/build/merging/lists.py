"""Makes a round's fixed list: from a ranking of pairs, or from a user's expressions."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np
import pyarrow as pa

from colldb.errors import DataError, UsageError
from colldb.options import Ranking
from colldb.readers.decoding import well_formed
from colldb.readers.lists import word_list
from colldb.reports.ranking import ranked_pairs
from colldb.store.expressions import Expression, cast, column, func, sql
from colldb.store.lexicon import Lexicon
from colldb.store.queries import insert, table
from colldb.store.session import Session
from colldb.store.steps import rows_of, value
from colldb.text.language import Language
from colldb.text.stream import lists, running_total, strings, without_reserved
from colldb.text.tokeniser import words_of

MAX_LISTED_WORDS = 20
_COLUMNS = ("layer", "round", "parts", "priority", "score")


def from_ranking(session: Session, layer: str, number: int, options: Ranking) -> int:
    """Returns the number of pairs. Equal scores have the same priority."""
    steps, query, by = ranked_pairs(session, options)
    ranked = steps.add("ranked", query).alias("r")
    for name, alias in (("word", "w"), ("collocate", "c")):
        ranked = ranked.join(table("terms").alias(alias), sql(f"{alias}.term = r.{name}"))
    order: Expression = column(by[0]).desc().nulls_last()
    if len(by) > 1:
        order = func.least(*(column(f"{name}_rank") for name in by))
    entries = rows_of(
        ranked,
        value(layer),
        value(number),
        sql("[w.term_id, c.term_id]"),
        func.dense_rank().over(order_by=order),
        cast(column(by[0]), "DOUBLE"),
    )
    return session.value(insert("merged_units", _COLUMNS, steps.finish(entries)))


def from_expressions(
    session: Session, layer: str, base: str, number: int, given: str | PathLike[str] | Sequence[str]
) -> int:
    """A longer expression has priority. Each is cut at spaces, and also as plain text would be."""
    is_file = isinstance(given, str | PathLike)
    entries = word_list(Path(given)) if isinstance(given, str | PathLike) else map(str, given)
    texts = [without_reserved(well_formed(entry)) for entry in entries]
    language = Language.recorded(session.settings())
    cut = {tuple(text.split()) for text in texts} | set(words_of(texts, language))
    expressions = sorted(words for words in cut if len(words) > 1)
    if not expressions:
        raise UsageError(
            f"{given if is_file else 'The list'} has no expression of two or more words."
        )
    for words in expressions:
        if len(words) > MAX_LISTED_WORDS:
            raise DataError(
                f"An expression has at most {MAX_LISTED_WORDS} words, unlike the one that starts "
                f"{' '.join(words[:5])!r}. Put one on each line."
            )
    written, normal = Lexicon(session, language.lang).terms(
        strings([w for e in expressions for w in e])
    )
    sizes = np.array([len(words) for words in expressions])
    rows = {
        "layer": pa.repeat(layer, len(sizes)),
        "round": pa.repeat(number, len(sizes)),
        "parts": lists(normal if base in ("word", "lemma") else written, running_total(sizes)),
        "priority": sizes.max() + 1 - sizes,
    }
    session.insert("merged_units", pa.table(rows))
    return len(sizes)
