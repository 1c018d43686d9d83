"""The ways of pairing words. Each gives pair counts and their margins."""

import json
from abc import ABC, abstractmethod
from typing import Any

from sqlalchemy import table

from colldb.analysis.scope import Reader, text_of
from colldb.analysis.steps import Expression, Step, Steps, column, macro, rows_of
from colldb.analysis.window import ADJACENT, Window, window_of
from colldb.errors import UsageError, unknown
from colldb.options import Counting, Scoring, flag


def among(name: str, terms: Step | None) -> list[Expression]:
    """The condition that a column of ids is in a step's `term_id`, if there is such a step."""
    return [] if terms is None else [column(name).in_(rows_of(terms, "term_id"))]


class Sample(ABC):
    """A table of pair counts, as steps of a query."""

    layer: str
    convention: str
    caption: str
    window: Window | None = None

    def __init__(self, steps: Steps) -> None:
        self.steps = steps

    @property
    def is_symmetric(self) -> bool:
        return self.window is not None and self.window.is_symmetric

    @abstractmethod
    def margins(self) -> Step:
        """`term_id, freq, row_sum, column_sum`, over the whole table."""

    @abstractmethod
    def counts(self, kept: Step | None = None) -> Step:
        """`word_id, collocate_id, f12` for pairs of the kept terms; one order if symmetric."""

    def in_both_orders(self, counts: Step) -> Step:
        if not self.is_symmetric:
            return counts
        return self.steps.add("both_orders", macro("mirrored", counts, True))

    def rows(self, nodes: Step, kept: Step | None = None) -> Step:
        """The counts of some words' rows."""
        wanted = among("word_id", nodes) + among("collocate_id", kept)
        return self.steps.where("node_counts", self.in_both_orders(self.counts()), wanted)


class WindowSample(Sample):
    window: Window

    def __init__(
        self, reader: Reader, steps: Steps, options: Counting, default: Window, strict: bool
    ) -> None:
        super().__init__(steps)
        self.window = window_of(options, default)
        self.text = text_of(reader, steps, options, options.within, strict=strict)
        self.layer = self.text.layer
        self.convention = options.convention or "matrix"
        within = "" if self.text.within == "document" else f" within a {self.text.within}"
        self.caption = f"{self.text.caption}; {self.window}{within}"

    def margins(self) -> Step:
        text, frequencies = self.text, self.text.frequencies(self.steps)
        sums = macro("window_margins", text.stream, frequencies, text.within, *self.window)
        return self.steps.add("sums", sums, keep=True)

    def counts(self, kept: Step | None = None) -> Step:
        # DuckDB gives a table of so few rows one thread, and a materialised step all of them.
        stream = self.steps.add("whole_stream", self.text.stream, keep=True)
        met = self.steps.add("meetings", macro("window_pairs", stream, *self.window))
        return self._tally(met, among("word_id", kept) + among("collocate_id", kept))

    def rows(self, nodes: Step, kept: Step | None = None) -> Step:
        left, right, _ = self.window
        hits = self.steps.add("hits", macro("node_hits", self.text.stream, nodes, left, right))
        met = self.steps.add("meetings", macro("node_pairs", hits, *self.window))
        return self._tally(met, among("collocate_id", kept))

    def _tally(self, meetings: Step, conditions: list[Expression]) -> Step:
        # The margins do not come from these counts, so unwanted words can go before the grouping.
        wanted = self.steps.where("wanted_meetings", meetings, conditions)
        return self.steps.add("tallied", macro("pair_counts", wanted), keep=None)


def stored_options(reader: Reader, name: str) -> dict[str, Any]:
    known = dict(reader.rows("SELECT counts, options FROM stored_counts ORDER BY counts"))
    if name not in known:
        raise unknown("stored count", name, known)
    return json.loads(known[name])


class StoredSample(Sample):
    def __init__(self, steps: Steps, name: str, origin: Sample) -> None:
        super().__init__(steps)
        self.name = name
        self.window, self.layer, self.convention = origin.window, origin.layer, origin.convention
        self.caption = f"{origin.caption} (stored as {name})"

    def _stored(self, step: str, source: str, *columns: str) -> Step:
        return self.steps.add(
            step, rows_of(table(source), *columns).where(column("counts") == self.name)
        )

    def margins(self) -> Step:
        return self._stored("sums", "stored_margins", "term_id", "freq", "row_sum", "column_sum")

    def counts(self, kept: Step | None = None) -> Step:
        counts = self._stored("tallied", "stored_pairs", "word_id", "collocate_id", "f12")
        return self.steps.where(
            "wanted", counts, among("word_id", kept) + among("collocate_id", kept)
        )


def sample_of(
    reader: Reader, steps: Steps, options: Counting, default: Window, *, strict: bool = True
) -> Sample:
    if isinstance(options, Scoring) and options.counts is not None:
        return _from_stored(reader, steps, options.counts, options)
    return WindowSample(reader, steps, options, default, strict)


def _from_stored(reader: Reader, steps: Steps, name: str, options: Counting) -> Sample:
    made_with, given = stored_options(reader, name), options.given(Counting)
    for option in given.keys() - {"convention", "subcorpus"}:
        if given[option] != made_with.get(option):
            raise UsageError(
                f"--counts {name} is already counted, so {flag(option)} {given[option]} cannot "
                "apply. Leave out one of the two."
            )
    counting = made_with | given
    if counting.get("subcorpus") == made_with.get("subcorpus"):
        origin = sample_of(reader, Steps(), Counting.parse(counting), ADJACENT, strict=False)
        return StoredSample(steps, name, origin)
    # A subcorpus has totals of its own, so it is counted afresh in the same way.
    if "subcorpus" in made_with:
        counting["subcorpus"] = f"({made_with['subcorpus']}) AND ({given['subcorpus']})"
    return sample_of(reader, steps, Counting.parse(counting), ADJACENT)
