"""`words`: the frequency list."""

from colldb.analysis.filters import not_stopped
from colldb.analysis.scope import text_of
from colldb.analysis.scoring import limited
from colldb.analysis.steps import Steps, column, macro, rows_of
from colldb.options import Words
from colldb.results import Result
from colldb.store.database import Database


def words(database: Database, options: Words) -> Result:
    steps = Steps()
    text = text_of(database, steps, options)
    query = (
        rows_of(macro("word_list", text.stream), "word", "freq", "per_million", "docs")
        .where(column("freq") >= options.min_freq, *not_stopped(options))
        .order_by(column("freq").desc(), column("word"))
    )
    return Result(database, steps.finish(limited(query, options.top)), caption=text.caption)
