"""The commands that make, change and describe a database."""

import shlex
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import colldb
from colldb import options
from colldb.cli import previewing
from colldb.cli.binding import command
from colldb.cli.commands.arguments import Db, Source, argument
from colldb.cli.feedback import say
from colldb.cli.showing import (
    TABLE_ROWS,
    Destination,
    ask,
    format_of,
    send,
)
from colldb.errors import UsageError
from colldb.options import Opening
from colldb.runtime import staging, startup
from colldb.runtime.progress import counted

if TYPE_CHECKING:
    from colldb.build import LoadReport


_DEMO_FLAGS = {"stopwords": "en", "min_freq": 5, "top": 20}
_DEMO_NEXT = """
Try next:
  colldb collocates demo.duckdb war --stopwords en
  colldb pairs demo.duckdb --by pmi --min-freq 20
  colldb pairs demo.duckdb --stopwords en --subcorpus "year >= 2000"
  colldb sql demo.duckdb "SELECT * FROM words ORDER BY freq DESC LIMIT 5"
  colldb pairs FOLDER_OF_YOUR_TEXTS --stopwords en"""


def _report(db: object, report: "LoadReport") -> None:
    def size(documents: int, tokens: int) -> str:
        return f"{counted(documents, 'document')}, {counted(tokens, 'token')}"

    if report.documents:
        say(f"Loaded {size(report.documents, report.tokens)} into {db}.")
    for name, pairs in report.imported.items():
        say(f"Stored {counted(pairs, 'pair')} in {db}. Use them with --counts {shlex.quote(name)}.")
    if join := report.join:
        added = f", and added {', '.join(join.new_columns)}" if join.new_columns else ""
        say(f"The metadata described {counted(join.files, 'file')}{added}.")
    if report.replaced:
        say(f"Replaced {counted(report.replaced, 'file')}.")
    if report.unchanged:
        say(f"Passed over {counted(report.unchanged, 'file')} that {db} already holds.")
    if report.total_documents != report.documents or not (report.documents or report.imported):
        say(f"{db} holds {size(report.total_documents, report.total_tokens)}.")


@command()
def demo() -> None:
    """Build demo.duckdb from real text, and show its collocations. The text is the US State of the
    Union addresses."""
    from colldb.demo import DATABASE, build

    _report(DATABASE, build())
    flags = [part for name, v in _DEMO_FLAGS.items() for part in (options.flag(name), str(v))]
    print(f"\n$ colldb pairs {DATABASE} {shlex.join(flags)}")
    ask("pairs", str(DATABASE), given=_DEMO_FLAGS)
    print(_DEMO_NEXT, flush=True)


@dataclass(frozen=True, kw_only=True)
class DryRun(options.Options):
    dry_run: bool = options.option(False, "Show how the input would be read, and write nothing.")


@command(options.Loading, DryRun)
def load(
    db: Db,
    paths: Annotated[
        list[str] | None, argument("[PATH]...", "Files and folders. Metadata may come alone.")
    ] = None,
    **given: Any,
) -> None:
    """Create a database from files and folders, or add to one. All or nothing is stored."""
    if given.pop("dry_run"):
        previewing.show(colldb.preview(paths or [], db=db, **given))
    else:
        _report(db, colldb.load(db, paths or None, **given))


@dataclass(frozen=True, kw_only=True)
class Column(options.Options):
    column: str | None = options.option(None, "Remove this metadata column.", "NAME")


@command(Column, options.Resources)
def remove(
    db: Db,
    documents: Annotated[
        list[str] | None, argument("[DOCUMENT]...", "Names of documents or files.")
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


@command(options.Describing, Destination, Opening)
def info(source: Source, **given: Any) -> None:
    """Describe a corpus. Shows its size, layers, stored counts and settings."""
    ask("info", source, given=given)


@command(options.Count)
def count(db: Db, name: Annotated[str, argument("NAME", "Such as w5.")], **given: Any) -> None:
    """Store a window's counts. They serve --counts NAME and the SQL view `associations`. With
    --spark, a cluster counts the files of --input, and DB is created if it is missing."""
    if given["spark"] is not None:  # pyspark does need pandas
        startup.allow_pandas()
    stored = colldb.count(db, name, **given)
    if given["drop"]:
        say(f"Removed the stored count {name}.")
    else:
        say(f"Stored {counted(stored, 'pair')}. Use them with --counts {shlex.quote(name)}.")


@command(options.Merge, Destination)
def merge(
    db: Db, name: Annotated[str, argument("LAYER", "A name, such as units.")], **given: Any
) -> None:
    """Join pairs into units, as a new layer. All adjacent pairs that pass the filters are joined,
    or those of --pattern."""
    destination = Destination.parse(Destination.pick(given))
    is_table = format_of(destination) == "table"
    if given["drop"]:
        colldb.merge(db, name, **options.Merge.pick(given))
        say(f"Removed the layer {name}.")
        return
    with staging.all_or_nothing():
        units = colldb.merge(db, name, **options.Merge.pick(given))
        send(units.head(TABLE_ROWS) if is_table else units, destination)
    for hint in units.hints:
        say(f"Hint: {hint}")
    say(f"Use the units with --layer {shlex.quote(name)}.")


@command()
def upgrade(db: Db) -> None:
    """Bring a database's format, views and macros up to date."""
    say(f"{db} is up to date, in format {colldb.upgrade(db)}.")
