"""`similar`: the nearest words, or documents, by cosine."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from colldb.counting.plan import NEAR
from colldb.counting.scoring import limited
from colldb.counting.sources import among
from colldb.counting.sources.base import ALL, Axis
from colldb.counting.stored import imported_name
from colldb.errors import UsageError, flag
from colldb.options import PairFilters, Similarity, Top, refuse
from colldb.query.entries import entries_of
from colldb.query.items import Item, parse_word
from colldb.query.plain import as_rows
from colldb.query.spans import Spans
from colldb.reports import neighbours
from colldb.reports.choosing import filter_of
from colldb.reports.emptiness import Causes
from colldb.reports.weights import Weighted
from colldb.results import Result
from colldb.store import languages, vectors
from colldb.store.database import Database
from colldb.store.expressions import column, func, sql
from colldb.store.queries import Query, table
from colldb.store.steps import Step, Steps, call, macro, rows_of


def space(database: Database, word: str, options: Similarity) -> tuple[Weighted, Item]:
    """The matrix whose rows, or with --transpose whose columns, are compared; and the word."""
    has_text = options.counts is None and imported_name(database) is None
    if options.transpose and options.contexts is None and has_text:
        options = replace(options, contexts="documents")
    is_document = options.transpose and options.contexts not in (None, "words")
    is_text = imported_name(database, options.counts) is None
    item = parse_word(word, has_tags=is_text and not is_document)
    if is_text and not is_document:
        (item,) = as_rows(database, [item], options.layer)
    return Weighted(database, options, NEAR, "ppmi_alpha", [item]), item


def as_vectors(weighted: Weighted, chosen: Axis, transposed: bool) -> Step:
    """`vector_id, dimension_id, value`"""
    cells = weighted.cells(ALL, chosen) if transposed else weighted.cells(chosen)
    vector, dimension = [column("word_id"), column("collocate_id")][:: -1 if transposed else 1]
    parts = vector.label("vector_id"), dimension.label("dimension_id")
    rows = rows_of(cells, *parts, sql("value::DOUBLE").label("value")).where(column("value") != 0)
    return weighted.steps.add("vectors", rows)


def similar(database: Database, word: str, options: Similarity) -> Result:
    if options.dense:
        return _dense(database, word, options)
    (weighted, item), transposed = space(database, word, options), options.transpose
    steps, source = weighted.steps, weighted.source
    is_document = transposed and source.has_documents
    node = weighted.table.pooled([item], are_words=not transposed)
    candidates = weighted.table.passing(weighted.words)[transposed or not source.has_documents]
    every, one = (
        as_vectors(weighted, candidates, transposed),
        as_vectors(weighted, node, transposed),
    )
    cosines = steps.add(
        "cosine_rows", macro("cosines", every, steps.add("node", one, materialized=True))
    )
    named = cosines.join(source.names, sql("vector_id = term_id"))
    others = rows_of(named, column("term").label("word"), "vector_id", "cosine", "shared")
    assert node.terms is not None
    own = call("word_of", column("term_id")) if source.is_tagged and not is_document else "term_id"
    others = others.where(column("vector_id").not_in(rows_of(node.terms, own)))
    usual = neighbours.Usual()
    if options.min_word_freq is None and not is_document:
        usual = _usual(database, weighted, transposed)
    others = others.where(*usual.conditions)
    nearest = steps.add("nearest", _best_first(others, options), materialized=True)
    query = _best_first(rows_of(macro("with_shared_names", nearest, source.names)), options)

    def advise(head: pa.Table) -> list[str]:
        if len(head):
            return []
        sought, cause = [item], f"{word!r} shares no context with another word, in cells above 0."
        if is_document and source.is_text:
            sought = []
            cause = f"{word!r} names no context, or none with a cell above 0. See `matrix`."
        return weighted.causes.first(partial(similar, database, word), cause, sought)

    caption = weighted.caption + usual.caption
    return Result(database, steps.finish(query), caption=caption, advise=advise)


def _usual(database: Database, weighted: Weighted, transposed: bool) -> neighbours.Usual:
    steps, plan, word_id = weighted.steps, weighted.source.plan, column("vector_id")
    if plan.has_text:
        return neighbours.in_text(database, steps, plan.spans, word_id)
    freq = func.coalesce(column("freq"), column("f2" if transposed else "f1")).label("freq")
    words = rows_of(weighted.table.margins, "term_id", freq)
    return neighbours.in_counts(database, steps, words, word_id)


def cosines_among(database: Database, word: str, others: list[str], options: Similarity) -> Any:
    """The square array of cosines among a word and its neighbours."""
    items = [parse_word(word, has_tags=False), *map(Item.literal, others)]
    if options.dense:
        steps, base = Steps(), stored_vectors(database)["base"]
        items[:1] = as_rows(database, items[:1], base)
        members = entries_of(steps, items, base).alias("m")
        parts = "pool", sql("generate_subscripts(vector, 1)"), sql("unnest(vector)")
        cells = rows_of(
            members.join(table("stored_vectors").alias("v"), sql("m.term_id = v.term_id")), *parts
        )
    else:
        weighted, items[0] = space(database, word, options)
        steps, chosen = (
            weighted.steps,
            weighted.table.pooled(items, are_words=not options.transpose),
        )
        cells = rows_of(as_vectors(weighted, chosen, options.transpose))
    pools, dimensions, values = (part.to_numpy() for part in database.table(steps.finish(cells)))
    _, places = np.unique(dimensions, return_inverse=True)
    array = np.zeros((len(items), places.max() + 1))
    np.add.at(array, (pools - 1, places), values)
    array /= np.linalg.norm(array, axis=1, keepdims=True)
    return array @ array.T


def _best_first(query: Query, options: Top) -> Query:
    return limited(query.order_by(column("cosine").desc(), column("word")), options.top)


def stored_vectors(database: Database) -> dict[str, str]:
    """How the stored vectors were made."""
    settings = database.settings()
    if (about := vectors.made_with(settings)) is None:
        raise UsageError(
            "No vectors are stored. Make them with: colldb vectors DB --store"
            + languages.in_a_command(database)
        )
    if vectors.is_stale(settings):
        raise UsageError(
            "The corpus has changed since the vectors were made. Make them again with "
            f"`vectors` and {flag('store')}, or leave out {flag('dense')} to compare "
            "words by the corpus as it is."
        )
    return about


def _dense(database: Database, word: str, options: Similarity) -> Result:
    usable = {*options.given(PairFilters), "top", "dense"} - {"min_freq", "pos"}
    refuse(
        options.given().keys() - usable,
        lambda option: f"The stored vectors are already made, so {option} cannot apply.",
    )
    about, steps = stored_vectors(database), Steps()
    (item,) = as_rows(database, [parse_word(word, has_tags=False)], about["base"])
    node = entries_of(steps, [item], about["base"])
    cosines = steps.add("cosine_rows", macro("dense_cosines", node))
    words = steps.add("names", rows_of(table("terms"), column("term_id").label("id"), "term"))
    others = rows_of(cosines.join(words, sql("id = term_id")), sql("term").label("word"), "cosine")
    passing = filter_of(options)
    others = others.where(~among("term_id", node)[0], *passing.not_stopped())
    others = others.where(*passing.within_frequencies(column("freq")))
    usual = neighbours.Usual()
    if options.min_word_freq is None:
        usual = _usual_of_stored(database, steps, about)
    others = others.where(*usual.conditions)

    def advise(head: pa.Table) -> list[str]:
        if len(head):
            return []
        # The vectors may be of another layer, or of imported counts.
        causes = Causes(database, options, Spans(about["base"]), has_text=False)
        cause = causes.not_a_word(item) or (
            f"{word!r} has no stored vector. Lower {flag('min_word_freq')} in "
            f"`vectors`, or drop {flag('dense')}."
        )
        return causes.first(partial(_dense, database, word), cause)

    query = steps.finish(_best_first(others, options))
    caption = f"Stored vectors: {about['caption']}{usual.caption}"
    return Result(database, query, caption=caption, advise=advise)


def _usual_of_stored(database: Database, steps: Steps, about: dict[str, str]) -> neighbours.Usual:
    if not about["imported"]:
        spans = Spans.where(database, None, about["layer"])
        return neighbours.in_text(database, steps, spans, column("term_id"), dense=True)
    words = rows_of(table("stored_vectors"), "term_id", "freq")
    return neighbours.in_counts(database, steps, words, column("term_id"))
