"""`evaluate`: which measure finds a list of true collocations best."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from colldb.counting.measures import chosen
from colldb.counting.plan import ADJACENT
from colldb.counting.sources import source_of
from colldb.errors import DataError, UsageError, flag
from colldb.export import batches_of, plots
from colldb.export.cells import readable
from colldb.options import PATH_TYPES, Evaluating, Opening, Ranking, Resources, refuse
from colldb.readers.gold import TABLE_FORMATS, Entry, scored_table, true_pairs
from colldb.reports.planning import plan_of
from colldb.reports.ranking import ranked_pairs
from colldb.results import Result
from colldb.results.commands import file_name
from colldb.runtime.progress import counted, notice, some
from colldb.store import definitions
from colldb.store.connection import Allowance
from colldb.store.database import Database
from colldb.store.expressions import Expression, cast, column, func, sql
from colldb.store.queries import Query, select
from colldb.store.steps import Step, Steps, macro, rows_of, value
from colldb.store.supplied import Supplied

BASELINE = "baseline"
_IN_CAPTION = ("candidates", "true_pairs")
_MOST_CUTS = 100
_CUT = re.compile(r"[1-9][0-9]{0,14}")


class _Queries(NamedTuple):
    figures: Query  # the result's rows
    with_curves: Query  # one row, with those and the curves' points as lists


def evaluate(database: Database, gold: Any, options: Evaluating) -> Result:
    cuts, entries = _cuts(options.at), true_pairs(gold, options.label)
    source = source_of(database, Steps(), plan_of(database, options, ADJACENT))
    steps, candidates, names = _candidates(database, options, source.is_symmetric)
    readings = [(number, *pair) for number, entry in enumerate(entries) for pair in entry]
    lists = map(list, zip(*readings, strict=True))
    listed = steps.add(
        "gold", macro("gold_pairs", *lists, source.base, source.is_symmetric), materialized=True
    )
    is_true = sql("(word, collocate)").in_(rows_of(listed, sql("(word, collocate)")))
    scores = {name: column(f"score_{place}") for place, name in enumerate(names)}
    marked = rows_of(candidates, "word", "collocate", *scores.values(), is_true.label("is_true"))
    labelled = steps.add("labelled", marked, materialized=True)
    queries = _queries(steps, labelled, scores, cuts)
    among = rows_of(labelled, sql("(word, collocate)")).where(column("is_true"))
    found = rows_of(listed, func.list(column("entry"))).where(sql("(word, collocate)").in_(among))

    @cache
    def outcome() -> pa.Table:
        query = queries.with_curves.add_columns(found.scalar_subquery().label("found"))
        everything = database.table(steps.finish(query))
        _report_missing(entries, set(everything["found"][0].as_py() or ()))
        return everything

    def figures() -> Iterator[pa.RecordBatch]:
        result.caption = f"{source.caption}; {_sizes(outcome())}"
        return batches_of(_listed(outcome(), "figures"))

    result = Result(
        database,
        steps.finish(queries.figures),
        caption=source.caption,
        hidden=_IN_CAPTION,
        stream=figures,
        draw=_drawing(outcome, source.caption),
    )
    return result


def evaluate_table(source: Any, label: str, options: Evaluating, opening: Opening) -> Result:
    """Rate the columns of scores in a table by its column of labels."""
    kind, usable = opening.input_format, {"measures", "at", "label", "encoding", "select", "digits"}
    usable |= opening.given(Resources).keys()
    if kind in TABLE_FORMATS:
        usable.add("input_format")
    refuse(
        {*options.given(), *opening.given()} - usable,
        lambda option: (
            f"{option} is for a corpus or counts, and this table is judged by its own scores. "
            "Leave it out, or name a file of true pairs as GOLD."
        ),
    )
    cuts, given = _cuts(options.at), options.measures
    wanted = given.split(",") if isinstance(given, str) else given or ()
    wanted = [] if given == "all" else [name for part in wanted if (name := str(part).strip())]
    scored = scored_table(source, label, wanted, kind, opening.encoding)
    data = {f"score_{place}": values for place, values in enumerate(scored.scores.values())}
    scores = dict(zip(scored.scores, map(column, data), strict=True))
    steps, rows = Steps(), pa.table({**data, "is_true": scored.is_true})
    labelled = steps.add("labelled", Supplied(lambda: [rows]))
    query = steps.finish(_queries(steps, labelled, scores, cuts).with_curves)
    with closing(Database.temporary(Allowance(opening.memory_limit, opening.threads))) as database:
        everything = database.table(query)
    name = scored.source
    if isinstance(source, PATH_TYPES):
        name = name.replace(str(Path(source)), file_name(source))
    origin = f"{name}, labels in {scored.label}"
    return Result(
        None,
        _listed(everything, "figures"),
        caption=f"{origin}; {_sizes(everything)}",
        hidden=_IN_CAPTION,
        draw=_drawing(lambda: everything, origin),
    )


def _cuts(given: str | Sequence[int] | int) -> list[int]:
    text = ",".join(map(str, given)) if isinstance(given, list | tuple | range) else str(given)
    parts = text.replace(",", " ").split()
    if not 1 <= len(parts) <= _MOST_CUTS or not all(map(_CUT.fullmatch, parts)):
        raise UsageError(
            f"{flag('at')} takes 1 to {_MOST_CUTS} numbers above 0, like 100,1000, not {given!r}."
        )
    return list(dict.fromkeys(map(int, parts)))


def _candidates(
    database: Database, options: Evaluating, is_symmetric: bool
) -> tuple[Steps, Step, list[str]]:
    """A row a pair, with `score_0` and so on; and the names of those measures. In a symmetric
    window, a directional measure gives a pair the score of its better order."""
    known = definitions.measures()
    given = options.measures or [n for n, m in known.items() if "On request" not in m.notes]
    if not (measures := chosen(database, given)):
        raise UsageError(
            f"{flag('measures')} names no measure. Give some, such as pmi,ll, or leave it out."
        )
    # Ranking by any directional measure lists both orders of a pair. The order itself is dropped.
    needs_both = is_symmetric and any(measure.is_directional for measure in measures)
    own = {"measures": given, "by": "ppmi_alpha" if needs_both else "f12"}
    steps, query, _ = ranked_pairs(database, Ranking.parse(Ranking.pick(options.given()) | own))
    ranked = steps.add("ranked", query.unordered())
    word, collocate = column("word"), column("collocate")
    scores: list[Expression] = [column(measure.name) for measure in measures]
    if is_symmetric:
        scores = [
            func.max(score) if measure.is_directional else func.arg_min(score, word)
            for measure, score in zip(measures, scores, strict=True)
        ]
        word, collocate = func.least(word, collocate), func.greatest(word, collocate)
    numbered = (score.label(f"score_{place}") for place, score in enumerate(scores))
    rows = rows_of(ranked, word.label("word"), collocate.label("collocate"), *numbered)
    rows = rows.group_by(sql("ALL")) if is_symmetric else rows
    return steps, steps.add("candidates", rows), [measure.name for measure in measures]


def _queries(
    steps: Steps, labelled: Step, scores: Mapping[str, Expression], cuts: list[int]
) -> _Queries:
    """The baseline is a score that ties all candidates."""
    if BASELINE in scores:
        raise UsageError(f"The result has a row of its own called {BASELINE}. Rename that score.")
    names = value([*scores, BASELINE])
    values = func.list_value(*(cast(score, "DOUBLE") for score in scores.values()), sql("0"))
    one_a_row = rows_of(
        labelled, func.unnest(names).label("measure"), func.unnest(values).label("score"), "is_true"
    )
    ties = steps.add(
        "ties", macro("true_ties", steps.add("by_measure", one_a_row)), materialized=True
    )
    size, true_count = (
        rows_of(ties, func.max(column(name))).scalar_subquery() for name in ("reached", "found")
    )
    lengths = func.unnest(func.list_value(*(sql(f"{n:d}") for n in cuts)))
    asked = steps.add("asked", select(lengths.label("n")))
    at_cuts = macro("n_best", ties, steps.where("cuts", asked, [column("n") <= size]))
    both = steps.add("figures", macro("average_precisions", ties)).outerjoin(
        steps.add("at_cuts", at_cuts), sql("at_cuts.measure = figures.measure")
    )
    precisions = (
        func.max(column("precision"))
        .filter(column("n") == sql(f"{n:d}"))
        .label(f"precision_at_{n}")
        for n in cuts
    )
    measure, average = sql("figures.measure"), column("average_precision")
    sizes = size.label("candidates"), true_count.label("true_pairs")
    rows = rows_of(both, measure.label("measure"), average, *precisions, *sizes)
    summary = steps.add("summary", rows.group_by(measure, average))
    order = average.desc(), column("measure") == BASELINE, column("measure")
    spread = steps.add("spread", macro("curve_cuts", size))
    points = steps.add("points", macro("n_best", ties, spread))
    gathered = (
        rows_of(step, func.array_agg(sql(step.name)).aggregate_order_by(*by))
        .scalar_subquery()
        .label(name)
        for name, step, by in (("figures", summary, order), ("curves", points, [column("n")]))
    )
    return _Queries(rows_of(summary).order_by(*order), select(*gathered))


def _listed(everything: pa.Table, name: str) -> pa.Table:
    return pa.Table.from_struct_array(everything[name][0].values)


def _sizes(everything: pa.Table) -> str:
    row = everything["figures"][0][0].as_py()
    return (
        f"{counted(row['true_pairs'], 'true pair')} among {counted(row['candidates'], 'candidate')}"
    )


def _report_missing(entries: Sequence[Entry], found: set[int]) -> None:
    missing = [readable(" ".join(e[0])) for number, e in enumerate(entries) if number not in found]
    if not found:
        raise DataError(
            f"No gold pair is among the candidates: {some(missing)}. `colldb pairs` with the same "
            f"options lists those. Check {flag('layer')}, the window and the filters."
        )
    if missing:
        notice(
            f"Left out {len(missing):,} of {counted(len(entries), 'gold pair')} for not being "
            f"among the candidates: {some(missing)}."
        )


def _drawing(outcome: Callable[[], pa.Table], origin: str) -> Callable[[Result], Any]:
    def draw(result: Result) -> Any:
        points = _listed(outcome(), "curves")
        measures = np.array(points["measure"].to_pylist())
        values = [points[name].to_numpy() for name in ("n", "precision", "recall")]
        curves = {
            row.measure: plots.Curve(
                row.measure, row.average_precision, *(v[measures == row.measure] for v in values)
            )
            for row in result
        }
        baseline, title = curves.pop(BASELINE).average_precision, f"Finding {_sizes(outcome())}"
        return plots.precision_curves([*curves.values()], baseline, title=title, subtitle=origin)

    return draw
