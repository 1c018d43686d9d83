"""The commands that describe and change a database."""

import shlex
from typing import Annotated, Any

import colldb
from colldb import options
from colldb.cli.binding import command
from colldb.cli.commands.arguments import Argument, Db, Source
from colldb.cli.feedback import say
from colldb.cli.showing import (
    TABLE_ROWS,
    Destination,
    Output,
    ask,
    destination,
    is_table,
    send,
)
from colldb.errors import UsageError
from colldb.options import Opening
from colldb.runtime import staging, startup
from colldb.runtime.progress import counted

PANEL = "The database"


@command(PANEL, "demo.duckdb", options.Describing, Destination, Opening)
def info(source: Source, **given: Any) -> None:
    """Describe a corpus. Shows its size, layers, stored counts and settings."""
    ask("info", source, given=given)


@command(PANEL, 'demo.duckdb "FROM words LIMIT 5"', options.Top, Output, Opening)
def sql(source: Source, query: Annotated[str, Argument("QUERY", "SQL.")], **given: Any) -> None:
    """Run a query on the database's views and macros."""
    ask("sql", source, query, given=given)


@options.group
class Dropping(options.Options):
    drop: bool = options.option(False, options.ABOUT_DROP)


@command(PANEL, 'demo.duckdb postwar "year > 1945"', Dropping, options.Resources)
def subcorpus(
    db: Db,
    name: Annotated[str, Argument("NAME", "Such as postwar.")],
    condition: Annotated[str | None, Argument("[CONDITION]", "As for --subcorpus.")] = None,
    **given: Any,
) -> None:
    """Keep a subcorpus under a name. The name then works as a metadata column that is true or false,
    also for text that is loaded later."""
    tokens = colldb.subcorpus(db, name, condition, **given)
    if given["drop"]:
        say(f"Removed the subcorpus {name}.")
    else:
        say(f"{name} has {counted(tokens, 'token')}. Use it with --subcorpus {name}.")


@command(PANEL, "demo.duckdb code codes.csv", options.Annotate)
def annotate(
    db: Db,
    kind: Annotated[str, Argument("KIND", "A name for the regions, such as code.")],
    table: Annotated[
        str | None, Argument("[TABLE]", "Lines of `kwic --lengths`, with your own columns.")
    ] = None,
    **given: Any,
) -> None:
    """Bring coded lines of a concordance back, as regions. Your own columns become their attributes."""
    say(str(colldb.annotate(db, kind, table, **given)))


@command(PANEL, "demo.duckdb w5 --window 5", options.Count)
def count(db: Db, name: Annotated[str, Argument("NAME", "Such as w5.")], **given: Any) -> None:
    """Store a window's counts. They serve --counts NAME and the SQL view `associations`. With
    --spark, a cluster counts the files of --input, and DB is created if it is missing."""
    if given["spark"] is not None:  # pyspark does need pandas
        startup.allow_pandas()
    stored = colldb.count(db, name, **given)
    if given["drop"]:
        say(f"Removed the stored count {name}.")
    else:
        say(f"Stored {counted(stored, 'pair')}. Use them with --counts {shlex.quote(name)}.")


@command(PANEL, "demo.duckdb units --stopwords en --top 100", options.Merge, Destination)
def merge(
    db: Db, name: Annotated[str, Argument("LAYER", "A name, such as units.")], **given: Any
) -> None:
    """Join pairs into multiword units, as a new layer. All adjacent pairs that pass the filters are
    joined, or those of --pattern."""
    is_cut = is_table(given)
    if given["drop"]:
        colldb.merge(db, name, **options.Merge.pick(given))
        say(f"Removed the layer {name}.")
        return
    with staging.all_or_nothing():
        units = colldb.merge(db, name, **options.Merge.pick(given))
        send(units.head(TABLE_ROWS) if is_cut else units, destination(given))
    for hint in units.hints:
        say(f"Hint: {hint}")
    say(f"Use the units with --layer {shlex.quote(name)}.")


@options.group
class Column(options.Options):
    column: str | None = options.option(
        None, "Remove this metadata column, or KIND.ATTRIBUTE.", "NAME"
    )


@command(PANEL, "demo.duckdb 1790-Washington-1.txt", Column, options.Resources)
def remove(
    db: Db,
    documents: Annotated[
        list[str] | None, Argument("[DOCUMENT]...", "Names of documents or files.")
    ] = None,
    **given: Any,
) -> None:
    """Remove documents, or a metadata column, from a database. A file's name stands for all its
    documents."""
    if not documents and given["column"] is None:
        raise UsageError("Name the documents to remove, or a metadata column with --column.")
    removed = colldb.remove(db, documents or (), **given)
    if documents:
        say(f"Removed {counted(removed, 'document')}.")
    if given["column"] is not None:
        say(f"Removed the column {given['column']}.")


@command(PANEL, "demo.duckdb")
def upgrade(db: Db) -> None:
    """Bring a database's format, views and macros up to date."""
    say(f"{db} is up to date, in format {colldb.upgrade(db)}.")
