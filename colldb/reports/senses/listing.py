"""The rows of `senses`: one to each sense, or one to each hit."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from colldb.counting.scoring import limited
from colldb.errors import flag
from colldb.options import Senses
from colldb.query.parsing import parse_query
from colldb.query.search import Search
from colldb.query.view import CorpusView
from colldb.reports.emptiness import Causes, none_asked_for
from colldb.reports.examples import CANDIDATES, ExampleScorer
from colldb.reports.hints import other_forms
from colldb.reports.lines import LINE_COLUMNS, with_text
from colldb.reports.planning import view_of
from colldb.reports.senses.finding import FoundSenses, find_senses
from colldb.reports.senses.splitting import FEWEST_HITS, is_everywhere
from colldb.reports.senses.topics import supplied
from colldb.results import Result
from colldb.runtime.progress import counted
from colldb.store.database import Database
from colldb.store.expressions import sql
from colldb.store.queries import Query, table
from colldb.store.steps import STAR, Steps, rows_of
from colldb.store.supplied import Supplied

_LINES_AT_ONCE = 1 << 14


def senses(database: Database, query: str, options: Senses) -> Result:
    view = view_of(database, Steps(), options)
    parsed = parse_query(database, view, query, options.cql)
    search = Search(database, view, parsed.query, options.matching)
    found = find_senses(database, view, search, options.clusters, options.seed)
    hits = counted(len(found.spans), "hit")
    caption = (
        f"{parsed.query.text}: {view.caption}; {hits}{_verdict(found, view, options.clusters)}"
    )

    def advise(head: pa.Table) -> list[str]:
        if not found.count:
            return [*parsed.hints, *Causes(database, options, view.spans).no_hit(parsed, view)]
        if not len(head):
            beyond = f"{flag('sense', options.sense)} is past the last sense, {found.count}."
            return none_asked_for(options) or [beyond]
        hints = [*parsed.hints, *other_forms(database, view, parsed)]
        if options.clusters is None and found.count == 1 and len(found.spans) >= FEWEST_HITS:
            hints.append(f"For finer groups of like use, try {flag('clusters', 4)}.")
        return hints

    if not options.lines:
        rows = _summary(database, search, found, options)
        return Result(database, rows, caption=caption, as_records=True, advise=advise)
    spans = _listed(found, options)

    def stream() -> Iterator[pa.RecordBatch]:
        for start in range(0, max(len(spans), 1), _LINES_AT_ONCE):
            yield from database.batches(_lines(view, spans.slice(start, _LINES_AT_ONCE), options))

    return Result(
        database,
        _lines(view, spans, options),
        caption=caption,
        hidden=("position",),
        grouped_by="sense",
        advise=advise,
        stream=stream,
    )


def _verdict(found: FoundSenses, view: CorpusView, clusters: int | None) -> str:
    if not found.count:
        return ""
    if clusters == found.count:
        return f" in {counted(clusters, 'group')}, as asked"
    if clusters is not None:
        return f" in {counted(found.count, 'group')}, as too few contexts differ for {clusters}"
    if found.is_clear:
        return f" in {found.count} senses"
    if len(found.spans) < FEWEST_HITS:
        return "; one sense, as that is too few to tell senses apart"
    if is_everywhere(len(found.spans), view.spans.tokens):
        return "; one sense, as what is so frequent has no topics of its own"
    return "; one sense, as the contexts fall into no clear groups"


def _summary(database: Database, search: Search, found: FoundSenses, options: Senses) -> Query:
    scorer, candidates = ExampleScorer(database, search.view), [CANDIDATES.empty_table()]
    for hits in search:
        if len(typical := hits[np.isin(hits.batch.addresses(hits.first), found.typical)]):
            candidates.append(scorer.candidates(typical, found.of(typical)))
    examples = scorer.best(Steps(), Supplied(lambda: candidates))
    named = {
        "sense": np.arange(1, found.count + 1),
        "freq": np.bincount(found.numbers)[1:],
        "collocates": pa.array(map(", ".join, found.collocates), pa.string()),
    }
    steps = Steps()
    joined = supplied(steps, "senses", pa.table(named)).outerjoin(
        supplied(steps, "examples", examples), sql("group_id = sense")
    )
    share = sql(f"freq / {len(found.spans):d}").label("share")
    rows = rows_of(joined, "sense", "freq", share, "collocates", "example")
    if options.sense:
        rows = rows.where(sql(f"sense = {options.sense:d}"))
    return steps.finish(limited(rows.order_by(sql("sense")), options.top))


def _listed(found: FoundSenses, options: Senses) -> pa.Table:
    """The spans to list, with their `sense` and `line`. `top` is for each sense."""
    wanted = [options.sense] if options.sense else range(1, max(found.count, 1) + 1)
    rows = np.concatenate([np.flatnonzero(found.numbers == n)[: options.top] for n in wanted])
    spans = found.spans.take(rows).append_column("sense", pa.array(found.numbers[rows]))
    return spans.append_column("line", pa.array(np.arange(len(rows)) + 1))


def _lines(view: CorpusView, spans: pa.Table, options: Senses) -> Query:
    steps = Steps()
    listed = rows_of(supplied(steps, "hits", spans), STAR, sql("[]::BIGINT[]").label("near"))
    given, texts = with_text(steps, view, listed, options.width)
    joined = texts.alias("t").join(given.alias("s"), sql("s.line = t.line"))
    joined = joined.join(table("catalogue").alias("d"), sql("d.document_id = s.document_id"))
    columns = [sql("s.sense"), sql("d.document"), *(sql(f"t.{name}") for name in LINE_COLUMNS)]
    return steps.finish(rows_of(joined, *columns).order_by(sql("t.line")))
