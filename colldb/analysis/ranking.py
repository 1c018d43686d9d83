"""`pairs` and `collocates`."""

import pyarrow as pa
from sqlalchemy import func

from colldb.analysis import hints
from colldb.analysis.annotations import part_of_speech
from colldb.analysis.items import Item, parse_word
from colldb.analysis.samples import imported_name, sample_of
from colldb.analysis.scope import Reader
from colldb.analysis.scoring import Scores, limited
from colldb.analysis.steps import Expression, Query, Step, Steps, column, macro, rows_of, sql
from colldb.analysis.table import Table
from colldb.analysis.window import ADJACENT, WIDE, Window
from colldb.options import Ranking
from colldb.results import Result
from colldb.store.database import Database

_LONGEST_SHORTCUT = 10_000
_HIGHEST_LEAST_COUNT = 5_000


def pairs(database: Database, options: Ranking) -> Result:
    ranking = _Ranking(database, options, ADJACENT)
    return ranking.result(database, ranking.pairs(), None)


def ranked_pairs(reader: Reader, options: Ranking) -> tuple[Steps, Query, list[str]]:
    """The query behind `pairs`, and the measures that it ranks by."""
    ranking = _Ranking(reader, options, ADJACENT)
    return ranking.steps, ranking.pairs(), ranking.scores.by


def collocates(database: Database, word: str, options: Ranking) -> Result:
    item = parse_word(word, has_tags=imported_name(database, options.counts) is None)
    ranking = _Ranking(database, options, WIDE, item)
    table, node = ranking.table, ranking.table.pooled([item])
    cells = table.cells(
        table.counts(node, ranking.columns), node, ranking.columns, options.min_freq
    )
    return ranking.result(database, ranking.scores.ranked(ranking.steps, cells), item)


class _Ranking:
    def __init__(self, reader: Reader, options: Ranking, default: Window, *nodes: Item) -> None:
        self.options, self.scores, self.steps = options, Scores(options), Steps()
        items = [*nodes, *part_of_speech(options.pos)]
        self.sample = sample_of(reader, self.steps, options, default, items)
        self.table = Table(reader, self.sample, options)
        self.rows, self.columns = self.table.passing(options)

    def pairs(self) -> Query:
        sample = self.sample
        listed: list[Expression] = []
        if sample.window and sample.window.reach > 1 and not self.options.self_pairs:
            listed.append(column("word_id") != column("collocate_id"))
        if sample.is_tagged:
            return self._rank(self.table.counts(self.rows, self.columns), listed)
        if sample.is_symmetric and not self.scores.is_directional:
            listed.append(column("word") <= column("collocate"))
        counts = sample.counts(self.rows.terms, self.columns.terms)
        return self.rank_all(self.contenders(counts, listed), listed)

    def rank_all(self, counts: Step, listed: list[Expression]) -> Query:
        return self._rank(self.table.prepared(self.sample.in_both_orders(counts)), listed)

    def _rank(self, counts: Step, listed: list[Expression]) -> Query:
        cells = self.table.cells(counts, self.rows, self.columns, self.options.min_freq)
        return self.scores.ranked(self.steps, self.steps.where("listed", cells, listed))

    def contenders(self, counts: Step, listed: list[Expression]) -> Step:
        """The counts less those too low to reach the top, which then need no scoring.

        The most frequent pairs are ranked first, and the last place there sets a score to beat.
        A pair scores best when its words occur nowhere else; where even that falls short, it is out.
        """
        steps, options, best_case = self.steps, self.options, self.scores.capped_by_count
        top, is_counted = options.top, not (options.good_turing or options.distance_weighting)
        is_matrix = self.sample.convention == "matrix"
        if (
            not top
            or top > _LONGEST_SHORTCUT
            or best_case is None
            or not is_counted
            or not is_matrix
        ):
            return counts
        commonest = limited(rows_of(counts).order_by(column("f12").desc()), 1000 + 20 * top)
        first_round = self.rank_all(steps.add("commonest", commonest), listed)
        by = column(self.scores.by[0])
        to_beat = rows_of(steps.add("first_round", first_round), func.min(by))
        to_beat = to_beat.having(func.count(by) == sql(f"{top:d}"))

        # The slack is for rounding. With no score to beat, every count is enough.
        is_short = best_case + func.abs(best_case) * sql("1e-6") < to_beat.scalar_subquery()
        alone = macro("best_cases", self.table.margins, _HIGHEST_LEAST_COUNT, k=options.add_k or 0)
        least = rows_of(alone, func.coalesce(func.min(column("seen")), _HIGHEST_LEAST_COUNT))
        least = least.where(is_short.is_not(sql("true")))
        # A word with itself is counted once here, and twice in a symmetric table.
        f12 = column("f12") * sql("2") if self.sample.is_symmetric else column("f12")
        return steps.where("contenders", counts, [f12 >= least.scalar_subquery()])

    def result(self, database: Database, query: Query, node: Item | None) -> Result:
        def advise(head: pa.Table) -> list[str]:
            if len(head) == 0 and self.options.top != 0:
                return hints.nothing_found(database, node, self.sample.base)
            chosen = ("collocate",) if node else ("word", "collocate")
            return hints.crowding(head, self.options, chosen)

        return Result(
            database,
            self.steps.finish(query),
            caption=f"{self.table.caption}; by {' or '.join(self.scores.by)}",
            hidden=("f1", "f2", "n"),
            advise=advise,
        )
