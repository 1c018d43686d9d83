"""Composes the list of terms, and gives each its example."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial

import pyarrow as pa
import pyarrow.compute as pc

from colldb.counting.scoring import limited
from colldb.export import batches_of
from colldb.options import Scope, Terminology
from colldb.query.batches import batches
from colldb.query.hits import Hits
from colldb.query.layers import has_annotation
from colldb.query.view import CorpusView
from colldb.reports.choosing import stop_words
from colldb.reports.emptiness import Causes
from colldb.reports.examples import CANDIDATES, ExampleScorer
from colldb.reports.planning import view_of
from colldb.reports.terms import general
from colldb.reports.terms.translations import Translations
from colldb.reports.translate import other_side
from colldb.reports.unit_texts import whole_texts
from colldb.results import Result
from colldb.runtime.progress import notice
from colldb.store import languages
from colldb.store.database import Database
from colldb.store.expressions import column, sql
from colldb.store.queries import Query, table
from colldb.store.steps import Steps, macro, rows_of
from colldb.store.supplied import Supplied
from colldb.text.language import Language
from colldb.text.stopwords import likely_language
from colldb.text.stream import Numbers

_COLUMNS = ("term", "freq", "docs", "score")
_OF_THE_OTHER_SIDE = ("translation", "aligned", "translation_spelling")
_ORDER = (column("score").desc(), column("term"))
_TELLING_WORDS = 50  # the commonest, by which the language is told
_HAS_TAGS = "SELECT EXISTS (FROM _internal.term_tags() WHERE kind = 'N')"


@dataclass(frozen=True)
class _General:
    """The language that the text is set against."""

    lang: str
    name: str
    rates: pa.Table


def _vocabulary(database: Database, scope: Scope) -> list[str]:
    """The commonest first."""
    steps = Steps()
    counts = view_of(database, steps, scope).frequencies(steps)
    named = counts.join(table("terms").alias("t"), sql(f"t.term_id = {counts.name}.term_id"))
    listed = rows_of(named, "term").order_by(column("freq").desc(), column("term"))
    return database.table(steps.finish(listed))["term"].to_pylist()


def _language(
    database: Database, options: Terminology, words: list[str], has_reference: bool
) -> str:
    if lang := Language.of(options.lang).lang or database.settings().get("lang"):
        return lang
    commonest = words[:_TELLING_WORDS]
    lang = likely_language(commonest)
    if not lang and has_reference:
        return "und"  # it gets the rules that hold for any language
    lang = lang or general.likeliest_language(commonest)
    notice(f"The language was assumed to be {lang}, by the commonest words.")
    return lang


def _hits(database: Database, view: CorpusView, rows: pa.Table) -> Iterator[tuple[Hits, Numbers]]:
    """The terms' uses, each with its term's row number."""
    places = rows["places"].combine_chunks()
    openings, closings = (ends.to_numpy() for ends in places.flatten().flatten())
    numbers = pc.list_parent_indices(places).to_numpy()
    for batch in batches(database, view):
        here = (openings >= batch.first_address) & (openings <= batch.last_address)
        first, last = batch.positions(openings[here]), batch.positions(closings[here])
        if here.any():
            yield Hits(batch, first, last, {}), numbers[here]


def _with_examples(
    database: Database, other: Database | None, view: CorpusView, query: Query
) -> pa.Table:
    rows, scorer = database.table(query), ExampleScorer(database, view)
    found = [scorer.candidates(*uses) for uses in _hits(database, view, rows)]
    uses = pa.concat_tables([CANDIDATES.empty_table(), *found])
    columns = {name: rows[name] for name in _COLUMNS}

    def best(candidates: pa.Table) -> pa.Table:
        return scorer.best(Steps(), Supplied(lambda: [candidates])).sort_by("group_id")

    if other is None:
        return pa.table(columns | {"example": best(uses)["example"], "spelling": rows["spelling"]})
    if not len(rows):
        names = "example", "spelling", *_OF_THE_OTHER_SIDE
        return pa.table(columns | dict.fromkeys(names, pa.array([], pa.string())))
    if has_annotation(database, "lemmas") and has_annotation(other, "lemmas"):
        # A translation's inflections then add up.
        view = view_of(database, Steps(), Scope(subcorpus=view.spans.condition, layer="lemma"))
    translated = Translations(database, view, other, _hits(database, view, rows))
    # Only whole units are known to translate each other, and not their sentences.
    units = best(translated.most_telling(uses))["document_id"].to_numpy()
    columns |= {"example": whole_texts(database, units), "spelling": rows["spelling"]}
    translations, spellings = translated.columns(len(rows))
    added = translations, whole_texts(other, units), spellings
    return pa.table(columns | dict(zip(_OF_THE_OTHER_SIDE, added, strict=True)))


def _listed(
    database: Database, other: Database | None, against: _General, options: Terminology
) -> Result:
    steps = Steps()
    view = view_of(database, steps, options)
    rates = steps.add("general", Supplied(lambda: [against.rates]), materialized=True)
    found = macro("term_list", view.stream, rates, against.lang, stop_words(options) or [""])
    kept = rows_of(found).where(
        column("freq") >= options.min_freq, column("docs") >= options.min_docs
    )
    top = steps.add("top_terms", limited(kept.order_by(*_ORDER), options.top))
    rows = cache(
        partial(_with_examples, database, other, view, steps.finish(rows_of(top).order_by(*_ORDER)))
    )

    # A client that has only SQL gets the examples written out.
    added = _OF_THE_OTHER_SIDE if other else ()
    written_out = Supplied(lambda: [rows().select(["term", "example", *added])])
    examples = steps.add("examples", written_out)
    term = sql("top_terms.term")
    joined = top.join(examples, term == sql("examples.term"))
    shown = rows_of(joined, term, *_COLUMNS[1:], "example", "spelling", *added)
    has_tags = database.facts(_HAS_TAGS)[0][0]

    def advise(head: pa.Table) -> list[str]:
        if len(head):
            if other and (unsure := head["translation"].null_count):
                return [
                    f"{unsure} of the first {len(head)} terms have no translation, as too few units "
                    "agree on one. `translate` lists the candidates."
                ]
            return []
        cause = "The text has only function words, numbers and single letters."
        if has_tags:
            cause = "The text has no noun phrase that could be a term."
        return Causes(database, options, view.spans).first(
            partial(_listed, database, other, against), cause
        )

    by = "noun phrases" if has_tags else "untagged text"
    caption = f"{view.caption}; {by} in {against.lang}, against {against.name}"
    # A termbase has the codes that the memory has, such as fr-CA.
    codes = {"lang": languages.own(database) or against.lang}
    if other:
        codes["to"] = languages.own(other) or ""
        caption += f"; translated into {codes['to']}"
    return Result(
        database,
        steps.finish(shown.order_by(column("score").desc(), term)),
        caption=caption,
        hidden=("spelling", "translation_spelling") if other else (),
        advise=advise,
        stream=lambda: batches_of(rows().replace_schema_metadata(codes)),
    )


def terms(database: Database, reference: Database | None, options: Terminology) -> Result:
    other = None if options.to is None else other_side(database, options.to)
    words = _vocabulary(database, Scope(subcorpus=options.subcorpus))
    lang = _language(database, options, words, reference is not None)
    if reference is None:
        against = _General(lang, "wordfreq", general.built_in(words, lang))
    else:
        against = _General(lang, "the reference corpus", general.of_reference(reference))
    return _listed(database, other, against, options)
