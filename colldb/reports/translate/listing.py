"""The rows of `translate`, each with a unit that shows it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from colldb.errors import UsageError, flag
from colldb.options import Translating
from colldb.query.entries import entries_of
from colldb.query.parsing import parse_query
from colldb.query.search import Search
from colldb.reports import hints
from colldb.reports.emptiness import Causes
from colldb.reports.planning import view_of
from colldb.reports.translate.finding import Translator, other_side
from colldb.reports.unit_texts import whole_texts
from colldb.results import Result
from colldb.runtime.progress import counted, some
from colldb.store import languages
from colldb.store.database import Database
from colldb.store.expressions import column, sql
from colldb.store.queries import Query
from colldb.store.steps import Steps, rows_of
from colldb.store.supplied import Supplied

_COUNTS = ("translation", "f12", "word_freq", "translation_freq")
_MOST_EXPLAINED = 5


class _Translations(Result):
    def _advised_on(self) -> pa.Table:
        """All the rows, since any of the queries may have none."""
        return self._whole()


class Question:
    """Some queries, and the language to translate them into."""

    def __init__(self, database: Database, texts: Sequence[str], options: Translating) -> None:
        self.database, self.options = database, options
        self.other = other_side(database, options.to)
        self.view = view_of(database, Steps(), options)
        self.queries = [
            parse_query(database, self.view, text, options.cql, is_node=True) for text in texts
        ]
        self.translator = Translator(database, self.view, self.other)
        # Many plain words are found at once. The others' mistakes are told now.
        is_many = len(texts) > 1 and self.view.spans.is_everything
        self._words = {
            number: parsed.item
            for number, parsed in enumerate(self.queries)
            if is_many and parsed.item and parsed.item.word
        }
        self._searches = {n: self._search(n) for n in range(len(texts)) if n not in self._words}

    def _search(self, number: int) -> Search:
        return Search(self.database, self.view, self.queries[number].query, self.options.matching)

    @property
    def caption(self) -> str:
        units = counted(len(self.translator.aligned), "translation unit")
        into = f"{languages.own(self.database)} to {languages.own(self.other)}"
        return f"{self.view.caption}; {into}, in {units}"

    def uses_of(self, number: int) -> Iterator[pa.Table]:
        """Those of one query, whose number is its group."""
        for hits in self._searches.get(number) or self._search(number):
            yield self.translator.uses(hits, number)

    def all_uses(self) -> Iterator[pa.Table]:
        for number in self._searches:
            yield from self.uses_of(number)
        if self._words:
            steps = Steps()
            entries = entries_of(steps, list(self._words.values()), self.view.base)
            found = self.database.table(steps.finish(rows_of(entries, "pool", "term_id")))
            numbers = np.array(list(self._words))[found["pool"].to_numpy() - 1]
            for hits, which in self.translator.source.hits(found["term_id"].to_numpy()):
                yield self.translator.uses(hits, numbers[which])

    def without_units(self, number: int) -> list[str]:
        """Why a query is in no unit that counts, if that is so."""
        parsed, lang = self.queries[number], languages.own(self.other)
        if not any(self._search(number)):
            causes = Causes(self.database, self.options, self.view.spans)
            return [*parsed.hints, *causes.no_hit(parsed, self.view)]
        if not any(map(len, self.uses_of(number))):
            return [f"No unit that holds {parsed.query.text} has a translation into {lang}."]
        return []


def _rows(question: Question) -> Query:
    options, translator = question.options, question.translator
    uses = question.all_uses()
    best = translator.best(uses, options.length, options.top, options.min_freq)
    units = best["document_id"].to_numpy()
    names = pa.array([parsed.query.text for parsed in question.queries])
    sides = question.database, question.other
    example, aligned = question.database.each(lambda side: whole_texts(side, units), sides)
    rows = pa.table(
        {"place": np.arange(len(best)), "word": names.take(best["group_id"])}
        | {name: best[name] for name in _COUNTS}
        | {"example": example, "aligned": aligned}
    )
    steps = Steps()
    found = steps.add("counted", Supplied(lambda: [rows]))
    score = sql(f"dice(f12, word_freq, translation_freq, {len(translator.aligned)}) AS score")
    shown = rows_of(found, "word", *_COUNTS, score, "example", "aligned")
    return steps.finish(shown.order_by(column("place")))


def _why_none(question: Question, number: int) -> list[str]:
    if cause := question.without_units(number):
        return cause
    text, options = question.queries[number].query.text, question.options
    found = question.translator.best(question.uses_of(number), options.length)
    if len(found):
        most = counted(max(found["f12"].to_pylist()), "unit")
        return [f"No translation of {text} is in more than {most}. Lower {flag('min_freq')}."]
    return [
        f"Nothing goes with {text} often enough to be its translation. `kwic` with "
        f"{flag('to', languages.own(question.other))} shows its units."
    ]


def _advice(question: Question, rows: pa.Table) -> list[str]:
    database, view = question.database, question.view
    if cause := Causes(database, question.options, view.spans).nothing_to_find():
        return cause
    shown = set(rows["word"].to_pylist())
    lacking = [n for n, parsed in enumerate(question.queries) if parsed.query.text not in shown]
    advice = [line for number in lacking[:_MOST_EXPLAINED] for line in _why_none(question, number)]
    if others := lacking[_MOST_EXPLAINED:]:
        named = some([question.queries[number].query.text for number in others])
        advice.append(f"No rows either for {named}. Ask for one alone to see why.")
    if len(question.queries) == 1:
        advice += hints.other_forms(database, view, question.queries[0])
    return advice


def translate(database: Database, query: str | Sequence[str], options: Translating) -> Result:
    texts = list(query) if isinstance(query, Iterable) and not isinstance(query, str) else [query]
    if not texts:
        raise UsageError("The list of queries is empty. Give at least one.")
    question = Question(database, texts, options)
    return _Translations(
        database,
        partial(_rows, question),
        caption=f"{question.caption}; by dice",
        advise=partial(_advice, question),
    )
