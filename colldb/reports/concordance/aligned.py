"""The other side of a concordance's translation units: which lines it keeps, and what it marks."""

from functools import cached_property

import numpy as np
import pyarrow as pa

from colldb.errors import flag
from colldb.options import Concordance, Scope
from colldb.query.batches import layout_of
from colldb.query.search import Search
from colldb.reports.concordance.searches import Searches
from colldb.reports.emptiness import Causes
from colldb.reports.planning import view_of
from colldb.reports.translate.finding import Translator, layer_beside, other_side
from colldb.reports.unit_texts import UnitWords, whole_texts
from colldb.store import languages
from colldb.store.database import Database
from colldb.store.steps import Steps
from colldb.text.stream import Numbers, runs


def is_asked_for(options: Concordance) -> bool:
    return any(each is not None for each in (options.to, options.aligned, options.not_aligned))


class OtherSide:
    """`search` finds the concordance's hits, whose translations are marked."""

    def __init__(self, database: Database, search: Search, options: Concordance) -> None:
        self._own, self._search, self._options = database, search, options
        self.database = other_side(database, options.to)
        self.lang = languages.own(self.database)
        scope = Scope(layer=layer_beside(search.view, self.database))
        self.view = view_of(self.database, Steps(), scope)
        searches = Searches(self.database, self.view, options)
        self.wanted = searches.further(options.aligned, flag("aligned"))
        self.unwanted = searches.further(options.not_aligned, flag("not_aligned"))
        self._wanted = self.wanted and searches.of(self.wanted)
        self._unwanted = self.unwanted and searches.of(self.unwanted)

    @property
    def conditions(self) -> list[str]:
        """For a caption."""
        named = (("aligned with", self.wanted), ("not aligned with", self.unwanted))
        return [f"{how} {parsed.query.text} in {self.lang}" for how, parsed in named if parsed]

    def lacking(self) -> list[str]:
        """Hints on words that this side never has. A slip in --not-aligned would keep every line."""
        causes = Causes(self.database, self._options, self.view.spans)
        sought = filter(None, (self.wanted, self.unwanted))
        lines = (line for parsed in sought for line in causes.lacking(parsed))
        return [f"On the other side, in {self.lang}: {line}" for line in lines]

    def lacks(self, document_ids: Numbers) -> Numbers:
        """Whether each unit has no word on this side."""
        return ~np.isin(document_ids, layout_of(self.database, self.view).ids)

    def passes(self, document_ids: Numbers) -> Numbers:
        """A unit that is not translated is not translated otherwise, so it passes neither test."""
        passes = np.ones(len(document_ids), bool)
        if self.wanted:
            passes &= np.isin(document_ids, self._wanted_words[0])
        if self.unwanted:
            passes &= ~np.isin(document_ids, self._unwanted_units) & ~self.lacks(document_ids)
        return passes

    @cached_property
    def _wanted_words(self) -> tuple[Numbers, Numbers]:
        """The units that have a hit of --aligned, and the addresses of the hits' words."""
        assert self._wanted
        units, words = [np.zeros(0, np.int32)], [np.zeros(0, np.int64)]
        for hits in self._wanted.with_neighbours(0):
            units.append(np.unique(hits.batch.document_ids(hits.first)))
            words.append(runs(hits.batch.addresses(hits.first), hits.last - hits.first + 1))
        return np.concatenate(units), np.unique(np.concatenate(words))

    @cached_property
    def _unwanted_units(self) -> Numbers:
        assert self._unwanted
        found = self._unwanted.with_neighbours(0)
        units = (np.unique(hits.batch.document_ids(hits.first)) for hits in found)
        return np.concatenate([np.zeros(0, np.int32), *units])

    @cached_property
    def _likely(self) -> list[list[int]]:
        """The query's translations as term ids, best first."""
        translator = Translator(self._own, self._search.view, self.database)
        rows = translator.best(map(translator.uses, self._search)).to_pylist()
        # One unit cannot tell where a translation of several words ends.
        return [row["term_ids"] for row in rows if row["f12"] > 1 or len(row["term_ids"]) == 1]

    def texts(self, document_ids: Numbers, mark: str | None) -> pa.Array:
        """`mark` goes around the hits of --aligned, or else each unit's likeliest translation."""
        if not mark or not len(document_ids):
            return whole_texts(self.database, document_ids)
        if self.wanted:
            marked = self._wanted_words[1]
        else:
            marked = UnitWords(self.database, document_ids, self.view.layer).first_of(self._likely)
        return whole_texts(self.database, document_ids, marked, mark)
