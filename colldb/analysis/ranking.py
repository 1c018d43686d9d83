"""`pairs` and `collocates`."""

import pyarrow as pa
from sqlalchemy import column

from colldb.analysis import hints
from colldb.analysis.filters import not_stopped
from colldb.analysis.samples import Sample, sample_of
from colldb.analysis.scoring import Scores
from colldb.analysis.steps import Expression, Step, Steps, macro, rows_of
from colldb.analysis.window import ADJACENT, WIDE
from colldb.options import Ranking
from colldb.result import Result
from colldb.store.database import Database


def pairs(database: Database, options: Ranking) -> Result:
    scores = Scores(options)
    sample = sample_of(database, Steps(), options, ADJACENT)
    margins = _margins(sample, options)
    counts = sample.whole_table(_kept(sample, margins, options))
    listed: list[Expression] = []
    if sample.is_symmetric and not scores.is_directional:
        listed.append(column("word") <= column("collocate"))
    if sample.window and sample.window.reach > 1 and not options.self_pairs:
        listed.append(column("word_id") != column("collocate_id"))
    return _ranking(database, sample, counts, margins, listed, scores, options, None)


def collocates(database: Database, word: str, options: Ranking) -> Result:
    scores = Scores(options)
    sample = sample_of(database, Steps(), options, WIDE)
    margins = _margins(sample, options)
    node = sample.steps.add("node", macro("find_term", word, layer=sample.layer), keep=True)
    counts = sample.rows(node, _kept(sample, margins, options))
    return _ranking(database, sample, counts, margins, [], scores, options, word)


def _margins(sample: Sample, options: Ranking) -> Step:
    margins = macro(
        "conventional_margins", sample.margins(), convention=sample.convention, alpha=options.alpha
    )
    return sample.steps.add("margins", margins, keep=True)


def _kept(sample: Sample, margins: Step, options: Ranking) -> Step | None:
    """The terms that pass the filters on words, if there are any."""
    conditions = not_stopped(options)
    if options.min_word_freq is not None:
        conditions.append(column("freq") >= options.min_word_freq)
    if options.max_word_freq is not None:
        conditions.append(column("freq") <= options.max_word_freq)
    if not conditions:
        return None
    return sample.steps.add("kept", rows_of(margins, "term_id").where(*conditions), keep=True)


def _ranking(
    database: Database,
    sample: Sample,
    counts: Step,
    margins: Step,
    listed: list[Expression],
    scores: Scores,
    options: Ranking,
    word: str | None,
) -> Result:
    steps = sample.steps
    if options.min_freq > 1:
        counts = steps.where("frequent", counts, [column("f12") >= options.min_freq])
    cells = steps.where("listed", steps.add("cells", macro("contingency", counts, margins)), listed)

    def advise(head: pa.Table) -> list[str]:
        if len(head) == 0 and options.top != 0:
            return hints.nothing_found(database, word, sample.layer)
        return hints.crowding(head, options, ("collocate",) if word else ("word", "collocate"))

    return Result(
        database,
        steps.finish(scores.ranked(steps, cells)),
        caption=f"{sample.caption}; {sample.convention} convention; by {' or '.join(scores.by)}",
        hidden=("f1", "f2", "n"),
        advise=advise,
    )
