"""The functions at the top of the package. Each imports what it alone needs."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from colldb.build.opening import allowance_of, inputs, names_a_database, opened
from colldb.errors import DataError, UsageError, flag
from colldb.options import (
    PATH_TYPES,
    Annotate,
    Annotating,
    Count,
    Distributing,
    Evaluate,
    Evaluating,
    File,
    Loading,
    Merge,
    Merging,
    Opening,
    Pairing,
    Ranking,
    Resources,
    Shaping,
    Storing,
    refuse,
    typed,
    with_keywords,
)
from colldb.runtime import overwriting
from colldb.store import formats, readings
from colldb.store.database import Database
from colldb.store.locks import is_database

if TYPE_CHECKING:
    from colldb.build.annotating import AnnotateReport
    from colldb.build.load import LoadReport
    from colldb.build.preview import Preview
    from colldb.corpus import Corpus
    from colldb.results import Result


@with_keywords
def open(source: Any = None, *, texts: Any = None, **given: Unpack[typed.Opening]) -> "Corpus":
    """Open a database read-only; or load files, folders, a table or texts into a temporary one."""
    return _opened(source, texts, Opening.parse(given))


def open_for(method: str, asked: Mapping[str, Any], source: Any, **given: Any) -> "Corpus":
    """`open`, for one call of a method, with the options that are `asked`. Files load sooner where
    that call reads nothing but their words."""
    options = Opening.parse(given)
    if not names_a_database(source, options):
        import_module("colldb.build.load")  # first, as the other imports can wait
    only_words = method == "pairs" and _reads_words_alone(Ranking.parse(asked))
    with ThreadPoolExecutor(1) as thread:  # DuckDB and Arrow work without the interpreter's lock
        thread.submit(import_module, "colldb.corpus")
        thread.submit(import_module, "colldb.reports.emptiness")  # and all that queries need
        return _opened(source, None, options, only_words=only_words)


def _reads_words_alone(options: Ranking) -> bool:
    """Whether `pairs` needs no sentence, phrase, punctuation or written form."""
    of_a_window = {"window", "left", "right", "min_distance"}
    is_of_words = options.counts is None and options.collocate_layer is None
    return is_of_words and options.given(Pairing).keys() <= of_a_window


def _opened(source: Any, texts: Any, options: Opening, *, only_words: bool = False) -> "Corpus":
    with overwriting.watching():
        database = opened(source, texts, options, only_words=only_words)
        from colldb.corpus import Corpus  # only now, as `open_for` imports it meanwhile

        return Corpus(database, {"source": source if texts is None else None, **options.given()})


@with_keywords
def load(
    db: File, paths: Any = None, *, texts: Any = None, **given: Unpack[typed.Loading]
) -> "LoadReport":
    """Create a database from files, folders, a table or texts, or add them to one. All or nothing
    is stored."""
    from colldb.build.load import load

    options = Loading.parse(given)
    path = _to_load_into(db)
    is_about_metadata = options.given().keys() & {"metadata", *readings.CHOICES}
    if paths is None and texts is None and is_about_metadata and path.exists():
        paths = []
    with inputs(paths, texts, options) as (files, texts):
        return load(Database.at(path, allowance_of(options)), files, texts, options)


@with_keywords
def preview(
    paths: Any = None, *, texts: Any = None, db: File | None = None, **given: Unpack[typed.Loading]
) -> "Preview":
    """Tell how `load` would read files, folders, a table or texts, and write nothing. With `db`, as
    it would add them to that database."""
    from colldb.build.preview import preview

    options = Loading.parse(given)
    return preview(paths, texts, None if db is None else _to_load_into(db), options)


def _to_change(db: File, options: Resources) -> "Corpus":
    from colldb.corpus import Corpus

    return Corpus(Database.at(Path(db), allowance_of(options)))


def _to_load_into(db: File) -> Path:
    path = Path(db)
    if path.exists() and not is_database(path):
        raise DataError(
            f"{path} is not a colldb database. It was left untouched. "
            "The database comes first: colldb load DB PATH..."
        )
    return path


@with_keywords
def remove(
    db: File,
    documents: File | Iterable[File] = (),
    *,
    column: str | None = None,
    **given: Unpack[typed.Resources],
) -> int:
    """Remove documents, or all those of a file; or a metadata `column`. Returns how many documents
    went."""
    options = Resources.parse(given)
    return _to_change(db, options).remove(documents, column=column)


@with_keywords
def annotate(
    db: File, kind: str, table: Any = None, **given: Unpack[typed.Annotate]
) -> "AnnotateReport":
    """Add the coded lines of a concordance as regions. `table` is a file or a data frame."""
    options = Annotate.parse(given)
    return _to_change(db, options).annotate(kind, table, **options.given(Annotating))


@with_keywords
def subcorpus(
    db: File,
    name: str,
    condition: str | None = None,
    *,
    drop: bool = False,
    **given: Unpack[typed.Resources],
) -> int:
    """Keep a condition under a name, which then works as a boolean metadata column. Returns the
    number of tokens that pass."""
    return _to_change(db, Resources.parse(given)).subcorpus(name, condition, drop=drop)


@with_keywords
def count(db: File, name: str, **given: Unpack[typed.Count]) -> int:
    """Store a window's counts under a name, and return the number of pairs stored. With `spark`, a
    master or a SparkSession, count the documents at `input` there, and create `db` if need be."""
    options = Count.parse(given)
    if options.spark is not None:
        from colldb import spark

        return spark.count(Path(db), name, options)
    refuse(
        options.given(Distributing).keys() - {"lang"},
        lambda option: (
            f"{option} is for a count on Spark. Add "
            f"{flag('spark', example='MASTER')}, or leave it out."
        ),
    )
    return _to_change(db, options).count(name, **options.given(Storing))


@with_keywords
def merge(db: File, name: str, **given: Unpack[typed.Merge]) -> "Result":
    """Join the adjacent pairs that pass the filters into units, as a layer. Lists the units."""
    options = Merge.parse(given)
    return _to_change(db, options).merge(name, **options.given(Merging))


@with_keywords
def evaluate(source: Any, gold: Any = None, **given: Unpack[typed.Evaluate]) -> "Result":
    """Tell which measure best finds the true collocations. Give a corpus and a `gold` list of true
    pairs; or a table of scores, and the name of its column of labels as `gold` or `label`."""
    with overwriting.watching():
        return _evaluate(source, gold, Evaluate.parse(given))


def _evaluate(source: Any, gold: Any, options: Evaluate) -> "Result":
    from colldb.readers.files import format_by_extension
    from colldb.readers.gold import TABLE_FORMATS, NoLabelError
    from colldb.readers.objects import is_table
    from colldb.reports.evaluate import evaluate_table
    from colldb.results import provenance
    from colldb.results.commands import Command
    from colldb.results.shaping import Shape

    own, opening = options.given(Evaluating), options.given(Opening)

    def by_column(label: str) -> "Result":
        with provenance.recording(
            Command("evaluate", source, [], options.given() | {"label": label})
        ):
            judged = evaluate_table(source, label, Evaluating(**own), Opening(**opening))
        return judged.shaped(Shape.of(options))

    is_file = isinstance(source, PATH_TYPES) and not names_a_database(source)
    is_file = is_file and not Path(source).is_dir()
    if gold is None:
        if options.label is None or not (is_file or is_table(source)):
            raise UsageError(
                "Name a file of true pairs as GOLD. Or, for a table that has its own scores, name "
                "its column of labels."
            )
        return by_column(options.label)
    if isinstance(gold, PATH_TYPES) and not os.path.isfile(gold):  # noqa: PTH113 (any length)
        missing = f"There is no file named {gold}."
        kind = is_file and (options.input_format or format_by_extension(str(source)))
        if options.label is not None or not (kind in TABLE_FORMATS or is_table(source)):
            raise UsageError(missing)
        try:
            return by_column(str(gold))
        except NoLabelError as error:
            raise UsageError(f"{missing} {error.marked}") from error
    with open(source, **opening) as corpus:
        return corpus.evaluate(gold, **own)


def upgrade(db: File) -> int:
    """Bring a database's format, views and macros up to date. Returns its format version."""
    with Database.at(Path(db)).writing():
        return formats.current_version()


@with_keywords
def measures(**given: Unpack[typed.Shaping]) -> "Result":
    """List each measure, with its formula and its bias."""
    from colldb.reports.measures import describe_measures
    from colldb.results import provenance
    from colldb.results.commands import Command
    from colldb.results.shaping import Shape

    options = Shaping.parse(given)
    with provenance.recording(Command("measures", None, [], options.given())):
        return describe_measures().shaped(Shape.of(options))
