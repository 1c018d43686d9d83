"""Counts that the database holds: stored by `count`, imported, or counted on Spark."""

from typing import Any

from colldb.counting.plan import Plan, Segments, Smoothing, Window
from colldb.counting.sources.base import PairSource, among_both
from colldb.counting.stored import stored_options
from colldb.errors import UsageError, flag
from colldb.runtime.progress import counted, notice
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import Expression, column
from colldb.store.queries import table
from colldb.store.steps import Step, Steps, macro, rows_of


class _Stored(PairSource):
    def __init__(self, steps: Steps, name: str) -> None:
        super().__init__(steps)
        self.name = name

    def _stored(self, step: str, source: str, *columns: str) -> Step:
        return self.steps.add(
            step, rows_of(table(source), *columns).where(column("counts") == self.name)
        )

    def margins(self, *more: str) -> Step:
        sums = "term_id", "freq", "row_sum", "column_sum"
        return self._stored("sums", "stored_margins", *sums, *more)

    def counts(self, words: Step | None = None, collocates: Step | None = None) -> Step:
        counts = self._stored("tallied", "stored_pairs", "word_id", "collocate_id", "f12")
        return self.steps.where("wanted", counts, among_both(words, collocates))

    def marginals(self) -> Step:
        if isinstance(self.plan.pairing, Segments):
            return self.margins("f1", "f2", "n")
        return super().marginals()


class StoredPairs(_Stored):
    def __init__(self, steps: Steps, name: str, origin: PairSource) -> None:
        super().__init__(steps, name)
        self.window, self.layer, self.convention = origin.window, origin.layer, origin.convention
        self.base, self._is_symmetric = origin.base, origin.is_symmetric
        self.caption = f"{origin.caption} (stored as {name})"

    @property
    def is_symmetric(self) -> bool:
        return self._is_symmetric


class SparkPairs(_Stored):
    def __init__(self, steps: Steps, plan: Plan, name: str, about: dict[str, Any]) -> None:
        super().__init__(steps, name)
        self.imported, self.layer, self.base = name, plan.layer, plan.layer
        self.min_freq: int = about["min_freq"]
        size = f"{counted(about['tokens'], 'token')} in {counted(about['documents'], 'document')}"
        layer = "" if self.layer == "word" else f", {self.layer} layer"
        if isinstance(plan.pairing, Window):
            self.window = plan.pairing
            limits = "" if plan.within in (None, "document") else f" within a {plan.within}"
            pairing = f"{self.window}{limits}"
        else:
            pairing = str(plan.pairing)
        kept = f", pairs seen {self.min_freq:,} times or more" if self.min_freq > 1 else ""
        self.caption = f"{size}{layer}; {pairing} (stored as {name}{kept})"

    @property
    def is_symmetric(self) -> bool:
        return self.window is None or self.window.is_symmetric

    def check_smoothing(self, how: Smoothing) -> None:
        if how.good_turing and self.min_freq > 1:
            raise UsageError(
                f"{flag('good_turing')} needs the rarest pairs, and {self.name} was "
                f"counted with {flag('min_freq', self.min_freq)}. Count it again without "
                f"that, or use {flag('add_k')}."
            )

    def check_rare_pairs(self, *, are_counted: bool) -> None:
        if self.min_freq == 1:
            return
        lacks = f"{self.name} lacks the pairs that were seen fewer than {self.min_freq:,} times"
        if are_counted:
            raise UsageError(
                f"{lacks}, so lrc would correct for too few candidates. Count again without "
                f"{flag('min_freq')}, or choose other measures."
            )
        notice(f"{lacks}. Here, such a pair counts as never seen.")


class FilePairs(_Stored):
    """A table that was imported from a file."""

    layer = base = "form"
    has_documents = True
    is_text = False

    def __init__(self, executor: SqlExecutor, steps: Steps, name: str) -> None:
        super().__init__(steps, name)
        self.imported, made_with = name, stored_options(executor, name)
        self.convention = "imported" if made_with["has_marginals"] else "matrix"
        self.caption = f"{counted(made_with['pairs'], 'pair')} from {made_with['imported']}"
        self.is_one_table = not executor.rows(
            "FROM own_marginals WHERE counts = $n LIMIT 1", n=name
        )

    def marginals(self) -> Step:
        return self.margins("f1", "f2", "n", "row_place", "column_place")

    def order(self, *, are_words: bool) -> list[Expression]:
        return [column("row_place" if are_words else "column_place")]

    def listed(self, *, are_words: bool) -> Expression:
        return self.order(are_words=are_words)[0].is_not(None)

    def check_smoothing(self, how: Smoothing) -> None:
        if not self.is_one_table:
            raise UsageError(
                f"{self.name} gives different marginals for one word, or different n, so it is not "
                "one table and cannot be smoothed. Load it without f1, f2 and n."
            )

    def finished(self, cells: Step) -> Step:
        if self.is_one_table:
            return cells
        return self.steps.add(
            "own_cells", macro("with_own_marginals", cells, self.name, self.plan.alpha)
        )
