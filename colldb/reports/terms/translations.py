"""For `terms --to`: each term's translation, where the counts leave little doubt of it."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.options import Scope
from colldb.query.hits import Hits
from colldb.query.view import CorpusView
from colldb.reports.planning import view_of
from colldb.reports.translate import Translator
from colldb.reports.unit_texts import UnitWords
from colldb.store.database import Database
from colldb.store.expressions import sql
from colldb.store.steps import Steps, macro, rows_of
from colldb.store.supplied import Supplied
from colldb.text.stream import Numbers

_PLACES = pa.schema(
    {
        "term": pa.string(),
        "places": pa.list_(pa.struct({"opening": pa.int64(), "closing": pa.int64()})),
    }
)
_MOST_WORDS = 6  # "de la" makes a French term longer than the five words of an English one
_CANDIDATES = 10  # for each term


class Translations:
    """`uses` are the terms' hits in a view, each with its term's number."""

    def __init__(
        self,
        database: Database,
        view: CorpusView,
        other: Database,
        uses: Iterable[tuple[Hits, Numbers]],
    ) -> None:
        self._other, self._translator = other, Translator(database, view, other)
        used = pa.concat_tables(self._translator.uses(*part) for part in uses)
        best, steps = self._translator.best([used], _MOST_WORDS, _CANDIDATES), Steps()
        given = (
            steps.add("best", Supplied(lambda: [best])),
            steps.add("uses", Supplied(lambda: [used])),
        )
        trusted = other.table(steps.finish(rows_of(macro("trusted_translations", *given))))
        units, layer = used["document_id"].to_numpy(), self._translator.target.view.layer
        words = UnitWords(other, units)
        if layer != "word":
            trusted = _as_worded(other, trusted, UnitWords(other, units, layer), words)
        self._best = trusted
        self._places = [words.places(ids) for ids in trusted["term_ids"].to_pylist()]

    def most_telling(self, candidates: pa.Table) -> pa.Table:
        """Of each term's examples, those whose other side holds the translation; if there are none,
        those that have another side; or else all."""
        groups, units = (candidates[name].to_numpy() for name in ("group_id", "document_id"))
        holding = [
            _paired(group, found)
            for group, (found, _) in zip(
                self._best["group_id"].to_pylist(), self._places, strict=True
            )
        ]
        worth = self._translator.counted(units).astype(np.int8)
        worth += np.isin(_paired(groups, units), np.concatenate([np.zeros(0, np.int64), *holding]))
        most = np.zeros(groups.max(initial=0) + 1, np.int8)
        np.maximum.at(most, groups, worth)
        return candidates.filter(worth == most[groups])

    def columns(self, terms: int) -> tuple[pa.Array, pa.Array]:
        """For each `group_id` from 0, the translation or NULL, and that with its usual capitals."""
        groups = self._best["group_id"].combine_chunks()
        rows = pc.index_in(pa.array(np.arange(terms), groups.type), groups)
        translations = self._best["translation"].take(rows).combine_chunks()
        spellings = self._spellings()
        rows = pc.index_in(translations, spellings["term"].combine_chunks())
        return translations, pc.coalesce(
            spellings["spelling"].take(rows).combine_chunks(), translations
        )

    def _spellings(self) -> pa.Table:
        places = {
            row["translation"]: [(at, at + len(row["term_ids"]) - 1) for at in openings.tolist()]
            for row, (_, openings) in zip(self._best.to_pylist(), self._places, strict=True)
        }
        steps, placed = Steps(), pa.table([list(places), list(places.values())], schema=_PLACES)
        stream = view_of(self._other, steps, Scope()).stream
        written = steps.add("written", macro("term_tokens", stream), materialized=True)
        lang = self._other.settings().get("lang") or ""
        spelt = macro(
            "term_spellings", steps.add("placed", Supplied(lambda: [placed])), written, lang
        )
        return self._other.table(steps.finish(rows_of(spelt, "term", "spelling")))


def _as_worded(other: Database, found: pa.Table, lemmas: UnitWords, words: UnitWords) -> pa.Table:
    """Translations in lemmas, each as its commonest wording."""
    wordings = [
        words.commonest_at(lemmas.places(ids)[1], len(ids)) for ids in found["term_ids"].to_pylist()
    ]
    ids = pa.array(wordings, found["term_ids"].type)
    steps, rows = (
        Steps(),
        pa.table({"group_id": found["group_id"], "place": found["group_id"], "ids": ids}),
    )
    spelt = macro("spelt_translations", steps.add("worded", Supplied(lambda: [rows])), "terms")
    return other.table(
        steps.finish(rows_of(spelt, "group_id", "translation", sql("ids AS term_ids")))
    )


def _paired(groups: Numbers | int, units: Numbers) -> Numbers:
    """One number for a term and a unit."""
    return (np.asarray(groups, np.int64) << 32) + units
