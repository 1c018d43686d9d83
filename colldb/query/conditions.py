"""Tests a query's conditions on many tokens of a batch at once."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from colldb.query.batches import Batch
from colldb.query.tree import (
    And,
    Attribute,
    Condition,
    Contraction,
    Dependent,
    Head,
    InWhole,
    Not,
    Or,
    Placed,
    Regex,
    Same,
    Spelt,
    Token,
    labels_in,
)
from colldb.query.vocabulary import Vocabulary
from colldb.query.wholes import Wholes
from colldb.text.stream import Numbers, running_total, runs

NONE = -1  # in place of a position

Labels = Mapping[str, Numbers]  # the position of each labelled token, for each token that is tested
Fitting = tuple[Numbers, dict[str, Numbers]]  # which tokens fit, and the labels that this placed


class Tester:
    def __init__(
        self, batch: Batch, vocabulary: Vocabulary, wholes: Mapping[object, Wholes]
    ) -> None:
        """`wholes` are those of each filter, and of each other source in the query."""
        self.batch, self._vocabulary, self.wholes = batch, vocabulary, wholes

    def everywhere(self, condition: Regex | Spelt) -> Numbers:
        """The positions at which a condition on the token's own value holds."""
        values = self.batch.values(condition.attribute.name)
        return np.flatnonzero(self._vocabulary.terms(condition).hold(values)).astype(np.int32)

    def holds(self, condition: Condition, at: Numbers, labels: Labels) -> Numbers:
        match condition:
            case Regex(attribute) | Spelt(attribute):
                return self._vocabulary.terms(condition).hold(self._values(attribute, at, labels))
            case Same(one, other):
                return self._values(one, at, labels) == self._values(other, at, labels)
            case Contraction(term_id, size):
                return np.isin(at, self.batch.contractions(term_id, size))
            case Placed(label):
                return labels[label] != NONE
            case InWhole(label, None):
                return at <= labels[label]
            case Not(inner):
                return ~self.holds(inner, at, labels)
        fits = np.zeros(len(at), bool)
        fits[self._fitting(condition, at, labels)[0]] = True
        return fits

    def fitting(self, token: Token, at: Numbers, labels: Labels) -> Fitting:
        """A token is listed once for each way to place the labels in its conditions."""
        own = {token.label: at} if token.label else {}
        if token.condition is None:
            return np.arange(len(at)), own
        chosen, placed = self._fitting(token.condition, at, {**labels, **own})
        return chosen, _taken(own, chosen) | placed

    def _fitting(self, condition: Condition, at: Numbers, labels: Labels) -> Fitting:
        match condition:
            case And(conditions):
                chosen, placed = self._fitting(conditions[0], at, labels)
                for each in conditions[1:]:
                    fewer, more = self._fitting(each, at[chosen], _taken(labels, chosen) | placed)
                    chosen, placed = chosen[fewer], _taken(placed, fewer) | more
                return chosen, placed
            case Or(conditions):
                return self._any_of(conditions, at, labels)
            case InWhole(label, source) if source is not None:
                wholes = self.wholes[source]
                starts = np.searchsorted(wholes.first, at)
                sizes = np.searchsorted(wholes.first, at, "right") - starts
                return np.repeat(np.arange(len(at)), sizes), {
                    label: wholes.last[runs(starts, sizes)]
                }
            case Head(token):
                heads = self._heads(at)
                owners = np.flatnonzero(heads != NONE)
                return self._related(token, owners, heads[owners], labels)
            case Dependent(token):
                dependents, firsts = self._dependents
                sizes = firsts[at + 1] - firsts[at]
                owners = np.repeat(np.arange(len(at)), sizes)
                return self._related(token, owners, dependents[runs(firsts[at], sizes)], labels)
        return np.flatnonzero(self.holds(condition, at, labels)), {}

    def _any_of(self, conditions: tuple[Condition, ...], at: Numbers, labels: Labels) -> Fitting:
        names = labels_in(conditions)
        if not names:
            fits = np.logical_or.reduce([self.holds(each, at, labels) for each in conditions])
            return np.flatnonzero(fits), {}
        ways = [self._fitting(each, at, labels) for each in conditions]
        placed = {
            name: np.concatenate([own.get(name, labels[name][chosen]) for chosen, own in ways])
            for name in names
        }
        return np.concatenate([chosen for chosen, _ in ways]), placed

    def _related(self, token: Token, owners: Numbers, others: Numbers, labels: Labels) -> Fitting:
        chosen, placed = self.fitting(token, others, _taken(labels, owners))
        return (owners[chosen], placed) if placed else (np.unique(owners[chosen]), {})

    def _values(self, attribute: Attribute, at: Numbers, labels: Labels) -> Numbers:
        values = self.batch.values(attribute.name)
        if attribute.label is None and not attribute.heads:
            return values.take(at)
        at = labels[attribute.label] if attribute.label else at
        for _ in range(attribute.heads):
            at = self._heads(at)
        return np.where(at == NONE, self.batch.missing, values[at])

    def _heads(self, at: Numbers) -> Numbers:
        offsets = self.batch.heads()[at]
        return np.where((offsets == 0) | (at == NONE), NONE, at + offsets)

    @cached_property
    def _dependents(self) -> tuple[Numbers, Numbers]:
        """The tokens in the order of their heads, and where each head's start among them."""
        offsets = self.batch.heads()
        dependents = np.flatnonzero(offsets).astype(np.int32)
        heads = dependents + offsets[dependents]
        firsts = running_total(np.bincount(heads, minlength=len(offsets)))
        return dependents[np.argsort(heads, kind="stable")], firsts


def _taken(labels: Labels, chosen: Numbers) -> dict[str, Numbers]:
    return {name: positions[chosen] for name, positions in labels.items()}
