"""Finds the translations of many queries at once. Python reads the units that each step needs, and
sql/internal/translations counts, scores and chooses."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.errors import UsageError, flag
from colldb.options import Scope
from colldb.query.hits import Hits
from colldb.query.layers import has_annotation
from colldb.query.view import CorpusView
from colldb.reports.planning import view_of
from colldb.reports.translate.units import IDS, Side
from colldb.store import languages
from colldb.store.database import Database
from colldb.store.expressions import column, sql
from colldb.store.queries import FromClause, table
from colldb.store.steps import Step, Steps, macro, rows_of
from colldb.store.supplied import Supplied
from colldb.text.stream import Numbers

_USES = pa.schema(
    {"group_id": pa.int64(), "document_id": pa.int32(), "tokens": pa.int64(), "ids": IDS}
)
_SHOWN = "group_id, translation, f12, f1 AS word_freq, f2 AS translation_freq, score, document_id"


def other_side(database: Database, to: str | None) -> Database:
    """The language to translate into. It need not be named where there is only one."""
    known, own = languages.listed(database), languages.own(database)
    others = [lang for lang in known if lang != own]
    if known and not others:
        raise UsageError(
            f"{database.name or 'This corpus'} has no translations: its units are in {own} alone. "
            "Fuzzy translations and drafts are not loaded, so confirm them first."
        )
    if not others:
        raise UsageError(
            f"{database.name or 'This corpus'} has no translations. Load a translation memory: "
            f"TMX, XLIFF, a gettext catalogue, or a table with {flag('text_column', 'en,fr')}."
        )
    if to is None and len(others) > 1:
        raise UsageError(f"Choose a language with {flag('to')}: {', '.join(others)}.")
    if to is not None and languages.fitting(to, known) == [own]:
        raise UsageError(
            f"{flag('to', to)} is the language that is searched. Choose from {', '.join(others)}, "
            f"or search another with {flag('lang')}."
        )
    is_other = to is None or languages.fitting(to, others)
    chosen = languages.chosen(
        to or others[0], others if is_other else known, "to", database.name or "the corpus"
    )
    return database.in_language(chosen, "to")


def layer_beside(view: CorpusView, other: Database) -> str:
    """The layer in which the translations of a view's hits are given."""
    if view.base == "lemma" and has_annotation(other, "lemmas"):
        return "lemma"
    return "form" if view.base == "form" else "word"


class Translator:
    """From a view of one language into another. Only the view's units that have both sides count."""

    def __init__(self, database: Database, view: CorpusView, other: Database) -> None:
        self._spans, self._key = view.spans, (view.spans, database.schema, other.schema)
        self._database, self._other = database, other
        self.aligned = database.remembered(("aligned", *self._key), self._aligned)
        self._is_counted = database.remembered(("is aligned", *self._key), self._marked)
        self.source = self._side(database, view.layer)
        self.target = self._side(other, layer_beside(view, other))

    def _aligned(self) -> Numbers:
        own = self._database.table(self._spans.document_ids())[0].to_numpy()
        others = self._other.table("SELECT document_id FROM catalogue")[0].to_numpy()
        return others[np.isin(others, own)]

    def _marked(self) -> Numbers:
        is_counted = np.zeros(self.aligned.max(initial=0) + 2, bool)
        is_counted[self.aligned] = True
        return is_counted

    def _side(self, database: Database, layer: str) -> Side:
        view = view_of(database, Steps(), Scope(layer=layer))
        return Side(database, view, self._is_counted, self._key)

    def counted(self, document_ids: Numbers) -> Numbers:
        """Whether each unit counts."""
        return self._is_counted.take(document_ids, mode="clip")

    def uses(self, hits: Hits, group_ids: Numbers | int = 0) -> pa.Table:
        """Hits as `best` takes them. Those of one query have one group id."""
        layout, documents = hits.batch.layout, hits.batch.documents(hits.first)
        groups = np.broadcast_to(group_ids, len(hits)).astype(np.int64)
        columns = [groups, layout.ids[documents], layout.sizes[documents], hits.terms()]
        return pa.table(columns, schema=_USES).filter(self.counted(layout.ids[documents]))

    def best(
        self, uses: Iterable[pa.Table], length: int = 4, top: int | None = None, min_freq: int = 1
    ) -> pa.Table:
        """`group_id, translation, f12, word_freq, translation_freq, score`, each group's best first;
        then the example's `document_id`, `term_ids` in the layer of `target`, and the `fit` and
        `is_whole` of the macro `chosen_translations`."""
        steps = Steps()
        used = pa.concat_tables([_USES.empty_table(), *uses])
        holders = self._rows("translation_holders", used)
        candidates = self._candidates(holders, length)
        sequences = candidates["ids"].combine_chunks()
        numbered = candidates.append_column("number", pa.array(np.arange(len(candidates))))
        held = _given(steps, "holdings", self.target.holding(sequences).select(["number"]))
        counts = rows_of(held, "number", sql("count(*) AS f2")).group_by(column("number"))
        listed = _given(steps, "candidates", numbered)
        joined = listed.join(
            steps.add("counts", counts), sql(f"{listed.name}.number = counts.number")
        )
        counted = rows_of(joined, sql(f"{listed.name}.*, f2, {len(self.aligned)}::BIGINT AS n"))
        units = _given(steps, "holders", holders)
        terms = _terms_in(steps, self._other, pc.list_flatten(candidates["ids"]))
        chosen = macro("chosen_translations", steps.add("counted", counted), units)
        kept = rows_of(chosen).where(column("f12") >= min_freq)
        spelt = macro("spelt_translations", steps.add("chosen", kept, materialized=True), terms)
        rows = rows_of(spelt, sql(_SHOWN), sql("ids AS term_ids"), "fit", "is_whole", "place")
        nth = sql("row_number() OVER (PARTITION BY group_id ORDER BY place) AS nth")
        placed = steps.add("placed", rows.add_columns(nth))
        best = rows_of(placed, sql("* EXCLUDE (place, nth)"))
        if top is not None:
            best = best.where(column("nth") <= top)
        return self._other.table(steps.finish(best.order_by(column("group_id"), column("nth"))))

    def _candidates(self, holders: pa.Table, length: int) -> pa.Table:
        units = holders["document_id"].to_numpy()
        texts = self.target.texts(units, with_phrases=True)
        spread = self._spread(self.target, texts)
        words = self._rows("translation_words", holders, texts, spread)
        sample = self.target.sampled(pc.unique(words["term_id"]).to_numpy())
        sources = self.source.texts(np.append(units, sample["document_id"].to_numpy()))
        own_spread = self._spread(self.source, sources)
        words = self._rows("linked_words", words, holders, sample, sources, own_spread, texts)
        steps = Steps()
        shortlist, units = _given(steps, "shortlist", words), _given(steps, "holders", holders)
        own_terms = _terms_in(steps, self._database, pc.list_flatten(holders["own"]))
        terms = _terms_in(steps, self._other, words["term_id"])
        twins = steps.add("spellings", macro("same_spellings", units, shortlist, own_terms, terms))
        given = [_given(steps, "given", rows) for rows in (texts, spread, self._small())]
        found = macro("translation_candidates", shortlist, twins, units, *given, length)
        return self._other.table(steps.finish(rows_of(found)))

    def _rows(self, name: str, *arguments: pa.Table) -> pa.Table:
        """Those of a macro, on rows that are at hand."""
        steps = Steps()
        given = [_given(steps, "given", rows) for rows in arguments]
        return self._other.table(steps.finish(rows_of(macro(name, *given))))

    def _spread(self, side: Side, texts: pa.Table) -> pa.Table:
        """The rows of `unit_spread` for the terms of some texts."""
        key = "unit spread", side.view.layer, *self._key
        spread = side.database.remembered(key, side.spread)
        ids = pc.unique(pc.list_flatten(texts["ids"])).to_numpy()
        total = np.full(len(ids), len(self.aligned))
        return pa.table({"term_id": ids, "units": spread[ids], "n": total})

    def _small(self) -> pa.Table:
        other, layer = self._other, self.target.view.layer

        def find() -> pa.Table:
            steps = Steps()
            stream = view_of(other, steps, Scope(layer=layer), "phrase").stream
            found = macro("small_words", stream, table("terms"), languages.own(other))
            return other.table(steps.finish(rows_of(found)))

        return other.remembered(("small words", layer), find)


def _terms_in(steps: Steps, side: Database, term_ids: pa.ChunkedArray) -> Step:
    """The part of a vocabulary that has some ids. Or else DuckDB respells all of it."""
    ids = _given(steps, "used", pa.table({"term_id": pc.unique(term_ids)}))
    terms = rows_of(FromClause(f"{side.schema}.terms")).where(column("term_id").in_(rows_of(ids)))
    return steps.add("used_terms", terms, materialized=True)


def _given(steps: Steps, name: str, rows: pa.Table) -> Step:
    return steps.add(name, Supplied(lambda: [rows]))
