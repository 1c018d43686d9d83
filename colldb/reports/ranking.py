"""`pairs` and `collocates`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

import pyarrow as pa

from colldb.counting.by_unit import SPREAD, ByUnit, same_pair
from colldb.counting.cutoff import HIGH_COUNT, Cutoff
from colldb.counting.nodes import parse_nodes
from colldb.counting.plan import ADJACENT, WIDE, Pattern, Plan, Segments, Window
from colldb.counting.scoring import limited
from colldb.counting.sources import source_of
from colldb.counting.sources.base import ALL
from colldb.counting.table import Table
from colldb.errors import UsageError, flag
from colldb.options import Ranking
from colldb.query.parsing import Parsed
from colldb.query.search import Search
from colldb.reports import hints, stability
from colldb.reports.choosing import filter_of, scores_of
from colldb.reports.emptiness import Causes
from colldb.reports.lemmas import as_in_a_sketch
from colldb.reports.planning import plan_of
from colldb.results import Result
from colldb.results.rows import PREVIEW_ROWS
from colldb.runtime.progress import some
from colldb.store.database import Database
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import Expression, column, func, sql
from colldb.store.queries import Query
from colldb.store.steps import STAR, Step, Steps, Varying, rows_of

_LONG_LABEL = 200  # characters. DuckDB would copy a long query's text for each of its collocates
_MOST_EXPLAINED = 5  # words of a list that have no rows; each takes further queries
_HIDDEN = ("f1", "f2", "n")


def pairs(database: Database, options: Ranking) -> Result:
    options, _ = as_in_a_sketch(database, options)
    return _Ranking(database, _plan(database, options, ADJACENT), options).result(database)


def ranked_pairs(executor: SqlExecutor, options: Ranking) -> tuple[Steps, Query, list[str]]:
    """The query behind `pairs`, and the measures that it ranks by."""
    ranking = _Ranking(executor, _plan(executor, options, ADJACENT), options)
    return ranking.steps, ranking.query(), ranking.scores.by


def collocates(database: Database, word: str | Sequence[str], options: Ranking) -> Result:
    words = list(word) if isinstance(word, Iterable) and not isinstance(word, str) else [word]
    if not words:
        raise UsageError("The list of words is empty. Give at least one.")
    options, words = as_in_a_sketch(database, options, words)
    plan, nodes = parse_nodes(database, _plan(database, options, WIDE), words, options.cql)
    if len(nodes) == 1 or _can_share_a_query(nodes, plan, options):
        return _Ranking(database, plan, options, nodes).result(database)
    rankings = [_Ranking(database, plan, options, [node]) for node in nodes]
    tables = [ranking.result(database).to_arrow() for ranking in rankings]
    return rankings[0].result_for_many(database, nodes, pa.concat_tables(tables))


def _plan(executor: SqlExecutor, options: Ranking, default: Window) -> Plan:
    needs = [name for name in ("dispersion", "stability") if getattr(options, name)]
    if options.min_docs > 1:
        needs.append("min_docs")
    return plan_of(executor, options, default, needs)


def _can_share_a_query(nodes: Sequence[Parsed], plan: Plan, options: Ranking) -> bool:
    """A span is one word's table, and a resample ranks one word's rivals. One word's tags would
    split all the smoothed sums, whose rounding may then turn another word's ties."""
    if plan.convention == "span" or options.stability:
        return False
    return not plan.smoothing or len({node.item and bool(node.item.tags) for node in nodes}) == 1


class _ManyWords(Result):
    def _advised_on(self) -> pa.Table:
        """All the rows, since any of the words may have none."""
        return self._whole()


class _Ranking:
    def __init__(
        self, executor: SqlExecutor, plan: Plan, options: Ranking, nodes: Sequence[Parsed] = ()
    ) -> None:
        if options.self_pairs and isinstance(plan.pairing, Segments):
            raise UsageError(
                f"{flag('segment')} never pairs a word with itself. Leave out {flag('self_pairs')}."
            )
        self.scores, self.plan, self.nodes = scores_of(executor, options), plan, nodes
        self.node = nodes[0] if nodes else None
        # Several words are ranked apart. A word's id is then its place in the list.
        self._groups = [column("word_id")] if len(nodes) > 1 else []
        self.options = options = stability.checked(options, plan, self.scores)
        self._causes = Causes(executor, options, plan.spans, plan.has_text)
        # How far down the ranking is needed.
        self.depth = options.top and options.top * (stability.RIVALS if options.stability else 1)
        words = filter_of(options)
        if nodes:
            self.table, self.rows = Table.around(executor, plan, nodes, words.kinds, only_seen=True)
            _, self.columns = self.table.passing(words)
        else:
            self.table = Table(executor, source_of(executor, Steps(), plan, words.kinds))
            least = max(options.min_freq, options.min_docs)
            self.rows, self.columns = self.table.passing(words, least)
        self.source, self.steps = self.table.source, self.table.steps
        self._more = []  # columns that later steps need
        if options.dispersion or options.stability or self._groups:
            self._more += ["word_id", "collocate_id"]
        if options.stability:
            self._more += ["p", "in_window"]
        if options.stability and self.scores.takes_candidates:
            self._more.append("candidates")
        if options.min_docs > 1 and not options.dispersion:
            self._more.append("docs")

    @cached_property
    def _cutoff(self) -> Cutoff | None:
        return Cutoff.of(self.table, self.scores, self.depth)

    @cached_property
    def _by_unit(self) -> ByUnit:
        return ByUnit(self.table, self.rows, self.columns)

    @cached_property
    def _widespread(self) -> Step:
        pair = column("word_id"), column("collocate_id")
        spread = rows_of(self._by_unit.counts(), *pair, func.count().label("docs")).group_by(*pair)
        spread = spread.having(func.count() >= self.options.min_docs)
        return self.steps.add("well_spread", spread, materialized=None)

    def query(self) -> Query:
        ranked = (
            self._rank(self.table.counts(self.rows, self.columns)) if self.node else self._pairs()
        )
        steps, options, order = self.steps, self.options, [*self._groups, *self.scores.order]
        if not (options.dispersion or options.stability):
            if self._groups:
                return ranked.with_only_columns(sql("* EXCLUDE (word_id, collocate_id)"))
            return ranked
        place = func.row_number().over(order_by=order).label("place")
        leaders = steps.add(
            "leaders", rows_of(steps.add("best", ranked), STAR, place), materialized=True
        )
        counts = steps.add("leaders_counts", self._by_unit.counts(leaders), materialized=None)
        joined, shown = leaders, self.scores.columns
        if "docs" in self._more:
            shown.append("docs")
        if options.dispersion:
            joined = same_pair(steps, joined, self._by_unit.spread(counts), *SPREAD)
            shown += SPREAD
        if options.stability:
            stays, names = stability.resampled(self._by_unit, leaders, counts, self.scores, options)
            joined = same_pair(steps, joined, stays, *names)
            shown += names
        listed = rows_of(joined, *shown).order_by(column("place"))
        # Only stability ranks further down than the top.
        return limited(listed, options.top) if options.stability else listed

    def _pairs(self) -> Query:
        source = self.source
        listed: list[Expression] = []
        if source.window and source.window.reach > 1 and not self.options.self_pairs:
            listed.append(column("word_id") != column("collocate_id"))
        if source.is_symmetric and not source.is_tagged and not self.scores.is_directional:
            listed.append(column("word") <= column("collocate"))
        if source.is_tagged:
            return self._rank(self.table.counts(self.rows, self.columns), *listed)
        counts = source.counts(self.rows.terms, self.columns.terms)
        return self._rank_all(self._contenders(counts, listed), listed)

    def _rank_all(self, counts: Step, listed: list[Expression]) -> Query:
        return self._rank(self.table.prepared(self.source.in_both_orders(counts)), *listed)

    def _rank(self, counts: Step, *listed: Expression) -> Query:
        steps, options = self.steps, self.options
        cells = self.table.cells(counts, self.rows, self.columns, options.min_freq)
        if options.min_docs > 1:
            cells = same_pair(steps, cells, self._widespread, "docs")
        if self.scores.takes_candidates:
            cells = self.table.with_candidates(cells, self.rows if self.node else None)
        labels = [node.query.text for node in self.nodes]
        is_named_last = bool(self.rows.nodes) and len(labels) == 1 and len(labels[0]) > _LONG_LABEL
        if is_named_last:
            cells = steps.add("unnamed", rows_of(cells, sql("* REPLACE ('' AS word)")))
        scored = self.scores.scored(steps, steps.where("listed", cells, listed), *self._more)
        ranked = self.scores.in_order(steps, scored, self._groups)
        if self._groups and self.depth is not None:
            return self._best_of_each(ranked, self.depth)
        if is_named_last:
            best = steps.add("unnamed_best", limited(ranked, self.depth))
            label = func.list_extract(Varying(labels), sql("1")).label("word")
            ranked = rows_of(best, label, sql("* EXCLUDE (word)")).order_by(*self.scores.order)
        return limited(ranked, self.depth)

    def _best_of_each(self, ranked: Query, top: int) -> Query:
        place = func.row_number().over(partition_by=self._groups, order_by=self.scores.order)
        placed = self.steps.add("placed", ranked.unordered().add_columns(place.label("nth")))
        best = rows_of(placed, sql("* EXCLUDE (nth)")).where(column("nth") <= sql(f"{top:d}"))
        return rows_of(self.steps.add("best_of_each", best)).order_by(
            *self._groups, *self.scores.order
        )

    def _contenders(self, counts: Step, listed: list[Expression]) -> Step:
        """The counts less those too low to reach the top, which then need no scoring. The most
        frequent pairs are ranked first, and the last place there sets the score to beat."""
        if not self._cutoff or self.options.min_freq >= HIGH_COUNT:
            return counts
        steps, most = self.steps, 1000 + 20 * self._cutoff.top
        commonest = steps.add(
            "commonest", limited(rows_of(counts).order_by(column("f12").desc()), most)
        )
        first_round = steps.add("first_round", self._rank_all(commonest, listed))
        # A word with itself is counted once here, and twice in a symmetric table.
        most_seen = sql("2 * f12" if self.source.is_symmetric else "f12")
        contenders = rows_of(counts).where(most_seen >= self._cutoff.least_count(first_round))
        # Unless they are held, DuckDB joins every pair to its margins before it leaves any out.
        return steps.add("contenders", contenders, materialized=True)

    def _without_rare_words(self, database: Database, query: Query) -> Iterator[pa.RecordBatch]:
        """The rows of `query`, if possible without counting the pairs of words that are too rare for
        the top. The rows of such a trial show whether it left out too much, and what is safe to."""
        cutoff, options = self._cutoff, self.options
        count = cutoff.likely_count() if cutoff else 1
        while cutoff and count >= HIGH_COUNT:
            fewer = replace(options, min_word_freq=count, min_freq=max(count, options.min_freq))
            trial = _Ranking(database, self.plan, fewer)
            best = trial.steps.add("best", trial.query(), materialized=True)
            least = replace(cutoff, table=trial.table).least_count(best).label("least count")
            listed = rows_of(best, STAR, least).order_by(*self.scores.order)
            rows = database.table(trial.steps.finish(listed))
            safe = rows["least count"][0].as_py() if len(rows) else 1
            if safe >= count:
                return iter(rows.drop_columns("least count").to_batches())
            count = safe
        return database.batches(query)

    @property
    def caption(self) -> str:
        ranked_by = " or ".join(self.scores.by)
        return f"{self.table.caption}; by {ranked_by}{stability.described(self.options)}"

    def _why_empty(self, database: Database, nodes: Sequence[Parsed]) -> list[str]:
        advice, view = [hint for node in nodes for hint in node.hints], self.source.view
        if cause := self._causes.nothing_to_find():
            return advice + cause
        for node in nodes:
            if view and not node.item and not any(Search(database, view, node.query)):
                return advice + self._causes.no_hit(node, view)
        return advice + self._causes.first(
            lambda other: _Ranking(database, self.plan, other, nodes).result(database),
            _no_pairs(self.plan, self.options),
            [node.item for node in nodes if node.item],
        )

    def _advice_on_many(
        self, database: Database, nodes: Sequence[Parsed], rows: pa.Table
    ) -> list[str]:
        """Why each word that has no rows has none, and what crowds the top of the others."""
        if cause := self._causes.nothing_to_find():
            return cause
        shown = set(rows["word"].unique().to_pylist())
        advice, present = [], []
        for node in dict.fromkeys(node for node in nodes if node.query.text not in shown):
            if lines := self._causes.absent(node.lone_items):
                advice += lines
            else:
                present.append(node)
        for node in present[:_MOST_EXPLAINED]:
            advice += [f"{node.query.text}: {line}" for line in self._why_empty(database, [node])]
        if others := [node.query.text for node in present[_MOST_EXPLAINED:]]:
            advice.append(f"No rows either for {some(others)}. Ask for one alone to see why.")
        return advice + hints.crowding(rows[:PREVIEW_ROWS], self.options, ("collocate",))

    def _advice(self, database: Database, head: pa.Table) -> list[str]:
        chosen = ("collocate",) if self.node else ("word", "collocate")
        if len(head):
            advice = hints.crowding(head, self.options, chosen)
        else:
            advice = self._why_empty(database, self.nodes)
        if self.node and self.source.view:
            advice += hints.other_forms(database, self.source.view, self.node)
        return advice

    def result_for_many(
        self, database: Database, nodes: Sequence[Parsed], rows: Query | pa.Table
    ) -> Result:
        advise = partial(self._advice_on_many, database, nodes)
        return _ManyWords(database, rows, caption=self.caption, hidden=_HIDDEN, advise=advise)

    def result(self, database: Database) -> Result:
        query, advise = self.steps.finish(self.query()), partial(self._advice, database)
        if self._groups:
            return self.result_for_many(database, self.nodes, query)
        # The guess is for a ranking of all the words, and a resample may favour a rarer one.
        is_of_all = not self.nodes and self.rows is ALL and not self.options.stability
        stream = partial(self._without_rare_words, database, query) if is_of_all else None
        return Result(
            database, query, caption=self.caption, hidden=_HIDDEN, advise=advise, stream=stream
        )


def _no_pairs(plan: Plan, options: Ranking) -> str:
    """The cause, where there is text and no filter is to blame."""
    if options.counts or plan.stored:
        return "The stored counts hold no such pair."
    if isinstance(plan.pairing, Window):
        return "No such pair lies within the window. Try a wider window."
    if isinstance(plan.pairing, Segments):
        return f"No {plan.pairing.name} holds such a pair."
    if isinstance(plan.pairing, Pattern):
        return "No such pair matches the pattern."
    return "No such pair stands in that relation."
