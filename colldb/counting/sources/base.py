"""What every way of pairing words provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from colldb.counting.plan import Plan, Smoothing, Window
from colldb.errors import UsageError, flag
from colldb.query.entries import entries_of
from colldb.query.items import Item
from colldb.query.view import CorpusView
from colldb.store.expressions import Expression, column, func
from colldb.store.queries import FromClause, table
from colldb.store.steps import Step, Steps, call, macro, rows_of, value


def among(name: str, terms: Step | None) -> list[Expression]:
    """The condition that a column of ids is in a step's `term_id`, if there is such a step."""
    return [] if terms is None else [column(name).in_(rows_of(terms, "term_id"))]


def among_both(words: Step | None, collocates: Step | None) -> list[Expression]:
    return among("word_id", words) + among("collocate_id", collocates)


class Nodes(Protocol):
    """The hits of some queries, as rows of a table."""

    labels: list[str]

    @property
    def hits(self) -> Step: ...

    @property
    def counts(self) -> Step: ...

    @property
    def holdings(self) -> Step: ...

    def cooccurrences(self, *more: str) -> Step: ...


@dataclass(frozen=True)
class Axis:
    """Some of a table's rows, or of its columns."""

    terms: Step | None = None  # all, if None
    is_pooled: bool = False  # then `terms` has the members of pools, and ids are pools
    is_named: bool = False  # the pools are items, and so few
    nodes: Nodes | None = None  # in place of terms

    @property
    def wanted(self) -> list[Expression]:
        """The conditions on the axis's margins."""
        return among("term_id", None if self.is_pooled else self.terms)


ALL = Axis()


class PairSource(ABC):
    """A table of pair counts, as steps of a query."""

    plan: Plan
    layer: str
    base: str  # the layer whose spelling it has
    is_tagged = False  # whether an id tells a word's parts of speech apart
    convention = "matrix"
    caption: str
    window: Window | None = None
    names: Step = table("terms")  # term_id and term, for the ids in the counts
    has_documents = False  # whether the columns are, or may be, documents
    is_text = True
    pools_add_up = True  # whether a pool's counts are the sums of its words'
    view: CorpusView | None = None  # the text, if it is counted now
    imported: str | None = None  # the name of counts that have no text behind them

    def __init__(self, steps: Steps) -> None:
        self.steps = steps

    @property
    def is_symmetric(self) -> bool:
        return self.window is not None and self.window.is_symmetric

    @property
    def slots(self) -> Expression:
        """The number of places in a word's window."""
        return func.len(call("window_offsets", *self.window)) if self.window else value(1)

    @abstractmethod
    def margins(self) -> Step:
        """`term_id, freq, row_sum, column_sum`, over the whole table."""

    def marginals(self) -> Step:
        """The margins with `f1, f2, n`."""
        slots = {"slots": self.slots} if self.convention == "cqpweb" else {}
        chosen = macro("conventional_margins", self.margins(), convention=self.convention, **slots)
        return self.steps.add("marginals", chosen, materialized=None)

    @abstractmethod
    def counts(self, words: Step | None = None, collocates: Step | None = None) -> Step:
        """`word_id, collocate_id, f12` for pairs of these terms; one order if symmetric."""

    def in_both_orders(self, counts: Step) -> Step:
        if not self.is_symmetric:
            return counts
        return self.steps.add("both_orders", macro("mirrored", counts, True))

    def whole(self, words: Step | None = None, collocates: Step | None = None) -> Step:
        """The counts in both orders."""
        if self.is_symmetric and words is not collocates:
            return self.steps.where("wanted", self.whole(), among_both(words, collocates))
        return self.in_both_orders(self.counts(words, collocates))

    def rows(self, nodes: Step, collocates: Step | None = None) -> Step:
        """The counts of a few words' rows."""
        return self.whole(nodes, collocates)

    def between(self, rows: Axis, columns: Axis) -> Step:
        """The counts of some rows and columns, in both orders. Pools that add up stay apart."""
        if rows.nodes:
            wanted = among("collocate_id", columns.terms)
            return self.steps.where("wanted", rows.nodes.counts, wanted)
        if rows.is_named and rows.terms is not None:
            return self.rows(rows.terms, columns.terms)
        return self.whole(rows.terms, columns.terms)

    def pool_margins(self, pools: Axis, margins: Step) -> Step:
        pooled = macro("pooled_margins", margins, pools.terms, self.plan.alpha)
        return self.steps.add("pool_margins", pooled)

    def node_margins(self, nodes: Nodes, unit_counts: Step | None = None) -> FromClause:
        """`term_id, freq, f1` for each node that has hits; or for each unit, from its counts."""
        counts, by_unit = (
            nodes.counts if unit_counts is None else unit_counts,
            unit_counts is not None,
        )
        return macro(
            "node_margins", nodes.hits, counts, self.convention, self.slots, by_unit=by_unit
        )

    def weighted_margins(self, margins: Step) -> Step:
        raise UsageError(f"{flag('distance_weighting')} needs a window.")

    def check_smoothing(self, how: Smoothing) -> None:  # noqa: B027 (most sources allow any)
        """Refuse what these counts cannot serve."""

    def check_rare_pairs(self, *, are_counted: bool) -> None:  # noqa: B027
        """For a query that depends on all the pairs: on their number, or on which are unseen."""

    def members(self, items: Sequence[Item], *, are_words: bool) -> Step:
        """`pool, label, term_id` for items that name rows, or else columns."""
        return entries_of(self.steps, items, self.base)

    def order(self, *, are_words: bool) -> list[Expression]:
        """How a matrix lists its rows or columns, in terms of `named_margins`."""
        return [column("freq").desc(), column("term")]

    def listed(self, *, are_words: bool) -> Expression:
        """Which of the margins are a matrix's rows or columns."""
        return column("own_rows" if are_words else "own_columns") > 0

    def finished(self, cells: Step) -> Step:
        """A last word on the contingency relation."""
        return cells
