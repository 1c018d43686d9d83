"""The one matcher. It starts a match at many positions at once, and takes them all a token further
at each step."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from colldb.errors import UsageError, flag
from colldb.query.automaton import END, START, Automaton
from colldb.query.conditions import NONE, Tester
from colldb.query.tree import Edge, Gap, Query, RegionEdge, WholeEnds, labels_in
from colldb.text.stream import Numbers

# A step is one token that is tried for one match. These limits hold for each batch.
FREE_STEPS = 100_000_000
STEPS_A_TOKEN = 50
MAX_MATCHES = 100_000_000
_STEPS_A_ROUND = 2_000  # what NumPy's calls cost, however few matches are left
_STARTS_AT_ONCE = 1 << 20
_MOST_PARTS = 16

# Matches, an array a column: FIRST, the position of each label, and once they are whole, LAST.
Matches = dict[str, Numbers]
FIRST, LAST = "<", ">"  # no label has these names


class Matcher:
    """`rule` is `longest` or `standard`; `shortest`, for the shortest match from each start; or
    `every`, for each distinct placing of the labels in `kept`."""

    def __init__(
        self, query: Query, automaton: Automaton, within: str, rule: str, kept: Sequence[str] = ()
    ) -> None:
        self._query, self._automaton, self._within = query, automaton, within
        self._rule, self._kept = rule, kept
        self._labels = [*labels_in(query.root), *automaton.own_labels]

    def run(self, tester: Tester, starts: Numbers) -> Matches:
        """The matches in the tester's batch, given the positions at which one may start."""
        self._tester, self._batch = tester, tester.batch
        self._steps_left = FREE_STEPS + STEPS_A_TOKEN * len(self._batch)
        self._found: list[Matches] = []
        for at in range(0, len(starts), _STARTS_AT_ONCE):
            self._extend(starts[at : at + _STARTS_AT_ONCE])
        found = self._best_found()
        found = {name: found[name] for name in found if name not in self._automaton.own_labels}
        if (
            self._rule in ("every", "shortest")
            or self._automaton.has_one_length
            or not len(found[FIRST])
        ):
            return found
        if self._rule == "standard":  # of those that end together, the first
            return taken(found, np.sort(np.unique(found[LAST], return_index=True)[1]))
        reached = np.maximum.accumulate(found[LAST])
        return taken(found, np.concatenate([[True], found[LAST][1:] > reached[:-1]]))

    def _extend(self, starts: Numbers) -> None:
        unplaced = {label: np.full(len(starts), NONE, starts.dtype) for label in self._labels}
        active = {START: {FIRST: starts, **unplaced}}
        for length in count():
            arriving: dict[int, list[Matches]] = defaultdict(list)
            for state, matches in active.items():
                for target, edges in self._automaton.moves(state):
                    self._spend(len(matches[FIRST]))
                    arriving[target].append(self._at_edges(matches, length, edges))
            whole = arriving.pop(END, [])
            ended = self._accept(whole, length) if whole and length else starts[:0]
            active = {}
            for state, parts in arriving.items():
                matches = parts[0] if len(parts) == 1 else distinct(parts, list(parts[0]))
                if self._rule in ("standard", "shortest") and len(ended):
                    matches = taken(matches, ~np.isin(matches[FIRST], ended))
                matches = self._step(matches, length, state)
                if len(matches[FIRST]):
                    active[state] = matches
            if not active:
                return

    def _step(self, matches: Matches, length: int, state: int) -> Matches:
        """Those matches whose next token fits the state's."""
        at = matches[FIRST] + length
        if length and (is_cut := self._batch.starts(self._within).take(at)).any():
            matches, at = taken(matches, ~is_cut), at[~is_cut]
        for each in self._query.filters:
            if each.is_within and not each.is_negated:  # which no longer match could be
                is_inside = self._tester.wholes[each].hold(matches[FIRST], at)
                matches, at = taken(matches, is_inside), at[is_inside]
        token = self._automaton.tokens[state]
        if token.condition is None and token.label is None:
            return matches
        fitting, placed = self._tester.fitting(token, at, matches)
        matches = taken(matches, fitting) | placed
        if placed.keys() - {token.label}:  # ways that differed in a label may now be the same
            return distinct([matches], list(matches))
        return matches

    def _at_edges(self, matches: Matches, length: int, edges: frozenset[Edge]) -> Matches:
        for edge in edges:
            at = matches[FIRST] + length
            if isinstance(edge, Gap):
                # Between two documents are two gaps, and the match's own tokens tell which is meant.
                is_there = np.isin(at, self._batch.gaps(edge, is_after=length > 0))
            elif isinstance(edge, WholeEnds):
                is_there = matches[edge.label] == at - 1
            else:
                if isinstance(edge, RegionEdge):
                    regions = self._tester.wholes[edge.regions]
                    is_there = np.isin(at, regions.first if edge.is_start else regions.last + 1)
                else:
                    is_there = self._batch.starts("sentence")[at]
                # No region of a document ends at its start, or starts at its end.
                if edge.is_start == bool(length):
                    is_there &= ~self._batch.starts("document")[at]
            matches = taken(matches, is_there)
        return matches

    def _accept(self, parts: list[Matches], length: int) -> Numbers:
        """Keep whole matches. Returns their starts."""
        matches = joined(parts)
        if self._query.constraint is not None:
            holds = self._tester.holds(self._query.constraint, matches[FIRST], matches)
            matches = taken(matches, holds)
        if self._query.filters:
            ends = matches[FIRST], matches[FIRST] + (length - 1)
            matches = taken(matches, passing(self._query, self._tester, *ends))
        if len(matches[FIRST]):
            self._found.append(matches | {LAST: matches[FIRST] + (length - 1)})
        if len(self._found) > _MOST_PARTS:
            self._found = [self._best_found()]
            self._spend(len(self._found[0][FIRST]))
        if sum(len(part[FIRST]) for part in self._found) > MAX_MATCHES:
            raise self._too_much(f"it has more than {MAX_MATCHES:,} matches")
        return matches[FIRST]

    def _best_found(self) -> Matches:
        if not self._found:
            return {name: np.zeros(0, np.int32) for name in (FIRST, LAST, *self._labels)}
        if self._rule == "every":
            return distinct(self._found, self._kept)
        # Longer matches are found later.
        return distinct(self._found[::-1] if self._rule == "longest" else self._found, [FIRST])

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps + _STEPS_A_ROUND
        if self._steps_left < 0:
            most = FREE_STEPS + STEPS_A_TOKEN * len(self._batch)
            raise self._too_much(f"it takes more than {most:,} steps")

    def _too_much(self, reason: str) -> UsageError:
        return UsageError(
            f"The query was stopped, as {reason} in {len(self._batch):,} tokens, which is the "
            "limit. Bound its repeats, as in {0,10}, or keep it in a sentence with `within s` or "
            f"{flag('within', 'sentence')}."
        )


def passing(query: Query, tester: Tester, first: Numbers, last: Numbers) -> Numbers:
    """Whether each of some matches passes the query's `within` and `containing`."""
    passes = np.ones(len(first), bool)
    for each in query.filters:
        wholes = tester.wholes[each]
        passes &= (wholes.hold if each.is_within else wholes.lie_in)(first, last) != each.is_negated
    return passes


def taken(matches: Matches, chosen: Numbers) -> Matches:
    return {name: values[chosen] for name, values in matches.items()}


def joined(parts: Sequence[Matches]) -> Matches:
    if len(parts) == 1:
        return parts[0]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def distinct(parts: Sequence[Matches], by: Sequence[str]) -> Matches:
    """The first match for each value of some columns, in the order of those."""
    matches = joined(parts)
    leading = matches[by[0]]
    if (leading[1:] > leading[:-1]).all():
        return matches
    order = np.lexsort([matches[name] for name in reversed(by)])
    is_new = np.zeros(len(order), bool)
    is_new[0] = True
    for name in by:
        values = matches[name][order]
        is_new[1:] |= values[1:] != values[:-1]
    return taken(matches, order[is_new])
