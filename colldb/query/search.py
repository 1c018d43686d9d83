"""A query on a view of the corpus. It begins at the query's rarest item, and gives its hits a
batch at a time."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from colldb.query import checks
from colldb.query.automaton import Automaton, lengths
from colldb.query.batches import Batch, batches, missing_value
from colldb.query.conditions import NONE, Tester
from colldb.query.excerpts import excerpts, most_places
from colldb.query.hits import Hits
from colldb.query.matcher import FIRST, LAST, Matcher, passing
from colldb.query.positions import Entry, Places, together
from colldb.query.tree import (
    OWN,
    Attribute,
    Contraction,
    Dependent,
    Filter,
    Head,
    Query,
    Regex,
    RegionEdge,
    Regions,
    Series,
    Spelt,
    Token,
    Whole,
    open_tokens,
    walk,
)
from colldb.query.view import CorpusView
from colldb.query.vocabulary import Vocabulary
from colldb.query.wholes import RegionFinder, Wholes
from colldb.store.executor import SqlExecutor
from colldb.text.stream import Numbers

INDEX_FROM_TOKENS = 4_000_000  # a smaller corpus is sooner scanned than the index is asked
_MOST_LOOKED_UP = 32  # terms; more are found in one pass over the tokens
_MOST_WEIGHED = 12  # conditions, as the place to start
_INDEXED = ("word", "form", "lemma")
_ALL_TOKENS = "SELECT coalesce(sum(tokens), 0) FROM catalogue"


class _Start(NamedTuple):
    """A condition that holds of some token of every match, so far from its start."""

    condition: Regex | Spelt
    offsets: range


class Search:
    """`rule` is `longest` or `standard`; or `every`, for each distinct placing of the labels in
    `kept`, in their order."""

    def __init__(
        self,
        executor: SqlExecutor,
        view: CorpusView,
        query: Query,
        rule: str = "longest",
        kept: Sequence[str] = ("X", "Y"),
        *,
        strict: bool = True,
    ) -> None:
        """Without `strict`, the corpus may have lost what the query asks for."""
        self.executor, self.view, self.query = executor, view, query
        self._rule, self._kept = rule, kept if rule == "every" else ()
        if strict:
            checks.check_attributes(executor, view, query)
        self._automaton = Automaton(query.root)
        self._vocabulary = Vocabulary(executor, view.base)
        for part in walk(query):
            if isinstance(part, Regex | Spelt):
                self._vocabulary.terms(part)
        if strict:
            checks.check_punctuation(executor, self._vocabulary, query)
        self._within = view.within
        if query.within_sentence and view.within == "document":
            self._within = "sentence"
        self._finders = self._finders_of(strict)

    def _finders_of(self, strict: bool) -> "dict[object, RegionFinder | Search]":
        """One for each filter and each other source of wholes, which --within does not cut."""
        finders: dict[object, RegionFinder | Search] = {}
        asked: list[tuple[object, Regions | Query, str]] = [
            (each, each.source, "longest" if each.is_within else "shortest")
            for each in self.query.filters
        ]
        for part in walk(self.query.root):
            if isinstance(part, Whole | RegionEdge):
                source = part.source if isinstance(part, Whole) else part.regions
                asked.append((source, source, "longest"))
        uncut = replace(self.view, within="document")
        for key, source, rule in asked:
            if isinstance(source, Regions):
                finders[key] = RegionFinder(
                    self.executor, self.view, self._vocabulary, source, strict
                )
            else:
                finders[key] = Search(self.executor, uncut, source, rule, strict=strict)
        return finders

    def __iter__(self) -> Iterator[Hits]:
        """The hits in the order of the text, for each batch that has any."""
        return self._in_each(batches(self.executor, self.view))

    def with_neighbours(self, reach: int) -> Iterator[Hits]:
        """The same hits, for those who look at no token that is further from one than `reach`."""
        few = excerpts_for([self], reach)
        return iter(self) if few is None else self._in_each(few)

    def _in_each(self, parts: Iterable[Batch]) -> Iterator[Hits]:
        self.look_up()
        return filter(len, self.executor.each(self.in_batch, parts))

    def extent(self) -> tuple[Numbers, int] | None:
        """Addresses, and a distance from them past which no token bears on any hit; if the index
        and the query tell."""
        _, longest = lengths(self.query.root)
        if self._anchor is None or math.isinf(longest) or any(map(_is_far, walk(self.query))):
            return None
        if self._needs_unknown_value:
            return np.zeros(0, np.int64), 0
        return None if self._addresses is None else (self._addresses, int(longest))

    def look_up(self) -> None:
        """Ask the index now, so that threads need not each do so."""
        if self._anchor is not None and not self._needs_unknown_value:
            self._proven  # noqa: B018

    def in_batch(self, batch: Batch) -> Hits:
        if tokens := open_tokens(self.query):
            return self._wherever_is_room(batch, tokens)
        if self._anchor is not None and not self._needs_unknown_value and self._proven:
            return self._from_the_index(batch, self._proven)
        found_here = {source: finder.in_batch(batch) for source, finder in self._finders.items()}
        wholes = {source: Wholes(each.first, each.last) for source, each in found_here.items()}
        tester = Tester(batch, self._vocabulary, wholes)
        if isinstance(self.query.root, Whole):
            return self._as_hits(tester, wholes[self.query.root.source])
        starts = batch.only_in_spans(self._starts(tester))
        matcher = Matcher(self.query, self._automaton, self._within, self._rule, self._kept)
        found = matcher.run(tester, starts)
        hits = Hits(batch, found.pop(FIRST), found.pop(LAST), found)
        for label in self._kept[:2]:  # one that stands in an optional part may be unplaced
            if (is_unplaced := hits.labels[label] == NONE).any():
                hits = hits[~is_unplaced]
        return hits

    def _as_hits(self, tester: Tester, wholes: Wholes) -> Hits:
        """Each whole that crosses no edge, those inside others too."""
        batch, first, last = tester.batch, wholes.first, wholes.last
        is_hit = (batch.unit_ids(first) >= 0) & (batch.bounds(first, self._within)[1] >= last)
        return Hits(batch, first, last, {})[is_hit & passing(self.query, tester, first, last)]

    def _wherever_is_room(self, batch: Batch, tokens: list[Token]) -> Hits:
        """The hits of tokens that have no conditions, and so need not be tried one by one."""
        fits, is_cut = batch.in_spans(), batch.starts(self._within)
        for distance in range(1, len(tokens)):
            ahead = is_cut[distance:]
            fits[: len(ahead)] &= ~ahead
        first = np.flatnonzero(fits).astype(np.int32)
        labels = {token.label: first + at for at, token in enumerate(tokens) if token.label}
        return Hits(batch, first, first + (len(tokens) - 1), labels)

    def _from_the_index(self, batch: Batch, tokens: Sequence[Token]) -> Hits:
        """The hits of a row of tokens whose words are known, and so need not be read."""
        first = batch.only_in_spans(self._starts(Tester(batch, self._vocabulary, {})))
        if len(tokens) > 1 and len(first):
            first = first[batch.bounds(first, self._within)[1] - first >= len(tokens) - 1]
        for condition, offsets in self._options:
            if self._layer_of(condition) == "form" and len(first):
                first = first[~batch.is_cased().take(first + offsets[0])]
        labels = {token.label: first + at for at, token in enumerate(tokens) if token.label}
        ids = [self._entry(option.condition).ids for option in self._options]
        is_one_text = self.view.layer == "word" and [*map(len, ids)] == [1] * len(tokens)
        known = tuple(each[0] for each in ids) if is_one_text else ()
        return Hits(batch, first, first + (len(tokens) - 1), labels, known)

    def _starts(self, tester: Tester) -> Numbers:
        """The positions at which a match may start."""
        batch, anchor = tester.batch, self._anchor
        if self._needs_unknown_value:
            return np.zeros(0, np.int32)
        if anchor is None:
            return np.arange(len(batch), dtype=np.int32)
        if self._addresses is None:
            found = tester.everywhere(anchor.condition)
        else:
            ends = np.searchsorted(self._addresses, [batch.first_address, batch.last_address + 1])
            found = batch.positions(self._addresses[ends[0] : ends[1]])
        if len(anchor.offsets) == 1:
            starts = found - anchor.offsets[0]
        else:
            may_start = np.zeros(len(batch), bool)
            for offset in anchor.offsets:
                may_start[found[found >= offset] - offset] = True
            starts = np.flatnonzero(may_start).astype(np.int32)
        return starts[np.searchsorted(starts, 0) :]

    @cached_property
    def _needs_unknown_value(self) -> bool:
        return any(
            isinstance(condition, Regex | Spelt) and not len(self._vocabulary.terms(condition).ids)
            for token in checks.needed(self.query.root)
            for condition in checks.own_conditions(token)
        )

    @cached_property
    def _options(self) -> list[_Start]:
        return [
            _Start(condition, anchor.offsets)
            for anchor in self._automaton.anchors
            for condition in checks.own_conditions(anchor.token)
            if isinstance(condition, Regex | Spelt)
            and not (condition.attribute.label or condition.attribute.heads)
        ][:_MOST_WEIGHED]

    @cached_property
    def _anchor(self) -> _Start | None:
        if len(self._options) < 2:
            return self._options[0] if self._options else None
        return min(self._options, key=self._cost)

    def _cost(self, start: _Start) -> tuple[int, float]:
        """What the index can find comes first, by how often it occurs."""
        ids, ways = self._vocabulary.terms(start.condition).ids, len(start.offsets)
        if not len(ids):
            return 0, 0
        if self._is_indexed(start.condition):
            return 1, ways * self._entry(start.condition).size()
        is_a_tag = start.condition.attribute.name not in (OWN, "cased_lemma", *_INDEXED)
        # Ids are given as words first appear, so a high one is likely to be rare.
        return 2 + is_a_tag, ways * float(np.sum(1 / ids))

    def _is_indexed(self, condition: Regex | Spelt) -> bool:
        ids, name = self._vocabulary.terms(condition).ids, condition.attribute.name
        if self.view.is_merged:
            has_index = name not in ("pos", "tag", "deprel")
        else:
            has_index = (name or self.view.layer) in _INDEXED
        return (
            has_index
            and self.executor.has_positions
            and self.executor.facts(_ALL_TOKENS)[0][0] >= INDEX_FROM_TOKENS
            and len(ids) <= _MOST_LOOKED_UP
            and missing_value(self.executor) not in ids
        )

    def _entry(self, condition: Regex | Spelt) -> Entry:
        ids = tuple(self._vocabulary.terms(condition).ids.tolist())
        return Entry(self.executor, self.view.layer if self.view.is_merged else "", ids)

    def _layer_of(self, condition: Regex | Spelt) -> str:
        return condition.attribute.name or self.view.layer

    @cached_property
    def _places(self) -> Places | None:
        """Where the anchor's terms stand, beside those at a fixed distance; if the index tells."""
        anchor = self._anchor
        assert anchor is not None
        if not self._is_indexed(anchor.condition):
            return None
        others = [
            (self._entry(other.condition), other.offsets[0] - anchor.offsets[0])
            for other in self._options
            if other != anchor
            and len(other.offsets) == len(anchor.offsets) == 1
            and self._is_indexed(other.condition)
        ]
        return together(self._entry(anchor.condition), others)

    @property
    def _addresses(self) -> Numbers | None:
        return None if self._places is None else self._places.addresses

    @cached_property
    def _proven(self) -> list[Token]:
        """The query's tokens, if it is only a row of them and the index tells that their words fit."""
        query = self.query
        parts = query.root.parts if isinstance(query.root, Series) else (query.root,)
        tokens = [part for part in parts if isinstance(part, Token)]
        is_a_row = len(tokens) == len(parts) and not (query.constraint or query.filters)
        if not (self._places and self._places.is_complete and is_a_row):
            return []
        conditions = [token.condition for token in tokens if token.condition]
        if conditions != [option.condition for option in self._options]:
            return []
        return tokens if all(self._tells_the_word(o.condition) for o in self._options) else []

    def _tells_the_word(self, condition: Regex | Spelt) -> bool:
        """A token has one given form if that is its word, and it is not cased."""
        layer, entry = self._layer_of(condition), self._entry(condition)
        is_of_words = layer == "word" or (layer == "form" and len(entry.ids) == 1)
        return is_of_words and self._is_indexed(condition) and entry.has_only_words()


def excerpts_for(searches: Sequence[Search], reach: int) -> list[Batch] | None:
    """All that some searches of one view need, with `reach` tokens around each hit. None if whole
    batches are sooner read."""
    executor, view = searches[0].executor, searches[0].view
    extents = [extent for search in searches if (extent := search.extent())]
    places = sum(len(addresses) for addresses, _ in extents)
    if len(extents) < len(searches) or places > most_places(executor, view):
        return None
    addresses = np.sort(np.concatenate([addresses for addresses, _ in extents]))
    return excerpts(executor, view, addresses, reach + max(longest for _, longest in extents))


def _is_far(part: object) -> bool:
    """Whether a part of a query reads beyond the tokens of its match."""
    if isinstance(part, Attribute):
        return part.heads > 0
    return isinstance(part, Head | Dependent | Contraction | Regions | Filter)
