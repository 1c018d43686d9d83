"""Composes the list of terms, and gives each its example."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sqlalchemy import table

from colldb.counting.filters import stop_words
from colldb.counting.scoring import limited
from colldb.export import batches_of
from colldb.ingest.text.language import Language
from colldb.ingest.text.stopwords import likely_language
from colldb.ingest.text.stream import Numbers
from colldb.options import Scope, Terminology, Tokenising
from colldb.progress import notice
from colldb.query.hits import Hits
from colldb.query.segments import segments
from colldb.query.view import CorpusView, view_of
from colldb.reports import emptiness
from colldb.reports.examples import best_sentences
from colldb.reports.terms import candidates, general
from colldb.results import Result
from colldb.store.database import Database
from colldb.store.steps import Query, Step, Steps, column, macro, rows_of, sql
from colldb.store.supplied import Supplied

_COLUMNS = ("term", "freq", "docs", "score")
_ORDER = (column("score").desc(), column("term"))
_TELLING_WORDS = 50  # the commonest, by which the language is told


def _vocabulary(database: Database, scope: Scope) -> list[str]:
    """The commonest first."""
    steps = Steps()
    counts = view_of(database, steps, scope).frequencies(steps)
    named = counts.join(table("terms").alias("t"), sql(f"t.term_id = {counts.name}.term_id"))
    listed = rows_of(named, "term").order_by(column("freq").desc(), column("term"))
    return database.table(steps.finish(listed))["term"].to_pylist()


def _language(database: Database, options: Terminology, words: list[str]) -> str:
    asked = Language.asked(Tokenising(lang=options.lang)).lang
    if lang := asked or database.settings().get("lang"):
        return lang
    if lang := likely_language(words[:_TELLING_WORDS]):
        notice(f"The language was assumed to be {lang}, by the commonest words. --lang sets it.")
        return lang
    notice("The language could not be told, and was assumed to be en. --lang sets it.")
    return "en"


def _scored(
    database: Database,
    steps: Steps,
    view: CorpusView,
    language: general.General,
    lang: str,
    options: Terminology,
) -> tuple[Step, Step]:
    """The terms' uses, and the terms."""
    rules, is_tagged = candidates.rules_of(lang), candidates.has_known_tags(database)
    queries = candidates.patterns(rules, language.function_words, is_tagged)
    spans = steps.add("spans", Supplied(partial(candidates.spans, database, view, queries)))
    described = macro(
        "term_words",
        view.frequencies(steps),
        steps.add("general", Supplied(lambda: [language.rates])),
        language.function_words or [""],
        stop_words(options) or [""],
        rules.determiners.split() or [""],
        rules.never,
        rules.unlikely,
    )
    words = steps.add("described", described, materialized=True)
    tokens = steps.add("placed", macro("term_tokens", view.stream, words), materialized=True)
    uses = steps.add("uses", macro("term_uses", spans, tokens), materialized=True)
    counts = steps.add("counted", macro("term_counts", uses, tokens, rules.head))
    return uses, steps.add("scored", macro("term_scores", counts, is_tagged))


def _hits(database: Database, view: CorpusView, rows: pa.Table) -> Iterator[tuple[Hits, Numbers]]:
    """The terms' uses, each with its term's place in the list."""
    lists = rows["openings"].combine_chunks()
    openings, places = lists.flatten().to_numpy(), pc.list_parent_indices(lists).to_numpy()
    sizes = rows["size"].to_numpy().astype(np.int32)[places]
    for segment in segments(database, view):
        here = (openings >= segment.first_address) & (openings <= segment.last_address)
        first = segment.positions(openings[here])
        yield Hits(segment, first, first + sizes[here] - 1, {}), places[here]


def _with_examples(database: Database, view: CorpusView, query: Query) -> pa.Table:
    rows = database.table(query)
    examples = best_sentences(database, view, _hits(database, view, rows)).sort_by("group_id")
    return rows.select(_COLUMNS).append_column("example", examples["example"])


def _listed(
    database: Database, language: general.General, lang: str, options: Terminology
) -> Result:
    steps = Steps()
    view = view_of(database, steps, Scope(subcorpus=options.subcorpus), "sentence")
    uses, scored = _scored(database, steps, view, language, lang, options)
    kept = rows_of(scored).where(
        column("freq") >= options.min_freq, column("docs") >= options.min_docs
    )
    top = steps.add("top_terms", limited(kept.order_by(*_ORDER), options.top), materialized=True)
    placed = steps.finish(rows_of(macro("term_places", top, uses)).order_by(*_ORDER))
    rows = cache(partial(_with_examples, database, view, placed))

    # A client that has only SQL gets the examples written out.
    examples = steps.add("examples", Supplied(lambda: [rows().select(["term", "example"])]))
    joined = top.join(examples, sql("examples.term = top_terms.term"))
    shown = rows_of(joined, sql("top_terms.term"), *_COLUMNS[1:], "example")
    shown = shown.order_by(column("score").desc(), sql("top_terms.term"))

    def advise(head: pa.Table) -> list[str]:
        if len(head):
            return []
        cause = "The text has only function words, numbers and single letters."
        if candidates.has_known_tags(database):
            cause = "The text has no noun phrase that could be a term."
        ask = partial(_listed, database, language, lang)
        return emptiness.why(database, options, [], "word", ask, cause)

    by = "noun phrases" if candidates.has_known_tags(database) else "untagged text"
    return Result(
        database,
        steps.finish(shown),
        caption=f"{view.caption}; {by} in {lang}, against {language.name}",
        advise=advise,
        stream=lambda: batches_of(rows().replace_schema_metadata({"lang": lang})),
    )


def terms(database: Database, reference: Database | None, options: Terminology) -> Result:
    words = _vocabulary(database, Scope(subcorpus=options.subcorpus))
    lang = _language(database, options, words)
    if reference is None:
        return _listed(database, general.built_in(words, lang), lang, options)
    return _listed(database, general.of_reference(reference, words, lang), lang, options)
