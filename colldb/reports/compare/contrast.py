"""From a word's table in each unit to each collocate's difference, interval and p."""

from collections.abc import Sequence
from functools import cached_property

import pyarrow as pa

from colldb.counting.permutations import Tallies
from colldb.counting.significance import Verdicts, level_of, tested
from colldb.options import Comparing
from colldb.reports.compare.profile import Profile
from colldb.store.expressions import column, or_, sql
from colldb.store.steps import STAR, Step, Steps, call, macro, rows_of, value
from colldb.store.supplied import Supplied


class Contrast:
    """`cells` is a step of the profile. `borrowed` are a reference's. `groups` are set against the
    rest, or all are."""

    def __init__(
        self,
        own: Profile,
        cells: Step,
        options: Comparing,
        groups: Sequence[int] | None = None,
        borrowed: pa.Table | None = None,
    ) -> None:
        self.own, self._options, self._groups, self._borrowed = own, options, groups, borrowed
        self._counting = own.steps.finish(rows_of(cells))
        self.is_tested = options.test != "tokens"

    @cached_property
    def _cells(self) -> pa.Table:
        """Counted once, for the test and for the rows."""
        cells = self.own.database.table(self._counting)
        return cells if self._borrowed is None else pa.concat_tables([cells, self._borrowed])

    def _tried(self, steps: Steps) -> tuple[Step, Step]:
        """The cells, and the totals of the collocates to try. Choosing those must not depend on
        which group a unit is in."""
        options = self._options
        in_sql = (lambda: self._counting) if self._borrowed is None else None
        cells = steps.add("cells", Supplied(lambda: [self._cells], in_sql), materialized=None)
        tried = rows_of(macro("collocate_totals", cells))
        if not self.own.followed:
            tried = tried.where(
                column("f12") >= options.min_freq,
                column("docs") >= options.min_docs,
                *self.own.words.within_frequencies(column("freq")),
            )
        return cells, steps.add("tried", tried)

    @cached_property
    def verdicts(self) -> Verdicts:
        steps, database, item = Steps(), self.own.database, column("item")
        cells, tried = self._tried(steps)
        rows = rows_of(cells, "group_id", "test_id", "item", "f12", "f2")
        rows = rows.where(or_(item.is_(None), item.in_(rows_of(tried, "item"))))
        tallies = Tallies(database.table(steps.finish(rows)), {"f12": "f1", "f2": "n"})
        groups = self._groups or list(tallies.sizes)
        level = level_of(self._options.significance)
        return tested(
            database, tallies, "pair_differences", groups, level, self.own.sample.described
        )

    @property
    def lists_all(self) -> bool:
        return self._options.significance == 1 or (self.is_tested and not self.verdicts.is_tested)

    def rows(self, steps: Steps) -> Step:
        in_window = self.own.source.window is not None
        sides = rows_of(macro("against_the_rest", *self._tried(steps), in_window))
        if self._groups:
            sides = sides.where(column("group_id").in_(self._groups))
        both = steps.add("sides", sides)
        if self.is_tested:
            differences = steps.add("differences", macro("pair_differences", both))
            reaching = steps.add("tested", self.verdicts.added_to(steps, differences))
        else:
            reach = call("normal_quantile", 1 - self._options.significance / 2).label("reach")
            reaching = steps.add("tested", rows_of(macro("token_differences", both), STAR, reach))
        names = value(self.own.node.query.text).label("word"), sql("item AS collocate")
        return steps.add("contrasted", rows_of(macro("with_intervals", reaching), STAR, *names))

    def __str__(self) -> str:
        if self.is_tested and not self.verdicts.is_tested:
            return "difference in log odds"
        asked = self._options.significance
        level = level_of(asked) if self.is_tested else asked
        return f"difference in log odds, with a {100 * (1 - level):.6g}% interval"

    @property
    def caption(self) -> str:
        how = self.verdicts if self.is_tested else "tested by tokens, each row on its own"
        first = "log_dice in the bin; " if self._options.by == "log_dice" else ""
        return f"{self.own.pairing}; by {first}{self}; {how}"
