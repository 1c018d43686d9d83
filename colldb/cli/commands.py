"""The commands. Each calls the Python function or method of the same name."""

import shlex
from typing import TYPE_CHECKING, Annotated, Any

import typer

import colldb
from colldb import options
from colldb.cli.binding import app, command
from colldb.cli.feedback import say
from colldb.cli.showing import Destination, Output, ask, send
from colldb.options import Opening
from colldb.progress import counted

if TYPE_CHECKING:
    from colldb.loading import LoadReport


def _argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False)


Db = Annotated[str, _argument("DB", "A colldb database file.")]
Source = Annotated[str, _argument("SOURCE", "A database, or an input file or folder.")]
Word = Annotated[str, _argument("WORD", "The word to look at.")]

_DEMO_FLAGS = {"stopwords": "en", "min_freq": 5, "top": 20}
_DEMO_NEXT = """
Try next:
  colldb collocates demo.duckdb war --stopwords en
  colldb pairs demo.duckdb --by pmi --min-freq 20
  colldb pairs demo.duckdb --stopwords en --subcorpus "year >= 2000"
  colldb sql demo.duckdb "SELECT * FROM words ORDER BY freq DESC LIMIT 5"
  colldb pairs FOLDER_OF_YOUR_TEXTS --stopwords en"""


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"colldb {colldb.__version__}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    pass


def _report(db: object, report: "LoadReport") -> None:
    def size(documents: int, tokens: int) -> str:
        return f"{counted(documents, 'document')}, {counted(tokens, 'token')}"

    if report.documents:
        say(f"Loaded {size(report.documents, report.tokens)} into {db}.")
    if report.replaced:
        say(f"Replaced {counted(report.replaced, 'file')}.")
    if report.unchanged:
        say(f"Passed over {counted(report.unchanged, 'file')} that {db} already holds.")
    if report.total_documents != report.documents or not report.documents:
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


@command(options.Loading)
def load(
    db: Db, paths: Annotated[list[str], _argument("PATH...", "Files and folders.")], **given: Any
) -> None:
    """Create a database from files and folders, or add to one. All or nothing is stored."""
    _report(db, colldb.load(db, paths, **given))


@command(options.Resources)
def remove(
    db: Db,
    documents: Annotated[list[str], _argument("DOCUMENT...", "Names of documents or files.")],
    **given: Any,
) -> None:
    """Remove documents from a database. A file's name stands for all its documents."""
    say(f"Removed {counted(colldb.remove(db, documents, **given), 'document')}.")


@command(options.Subcorpus, Destination, Opening)
def info(source: Source, **given: Any) -> None:
    """Describe a corpus. Shows its size, layers, stored counts and settings."""
    ask("info", source, given=given)


@command(options.Words, Output, Opening)
def words(source: Source, **given: Any) -> None:
    """List the words by frequency."""
    ask("words", source, given=given)


@command(options.Ranking, Output, Opening)
def pairs(source: Source, **given: Any) -> None:
    """Rank the pairs of the whole corpus. They are adjacent words, unless a window is given."""
    ask("pairs", source, given=given)


@command(options.Ranking, Output, Opening)
def collocates(source: Source, word: Word, **given: Any) -> None:
    """Rank a word's collocates. The window is five words a side, unless one is given."""
    ask("collocates", source, word, given=given)


@command(options.Count)
def count(db: Db, name: Annotated[str, _argument("NAME", "Such as w5.")], **given: Any) -> None:
    """Store a window's counts. They serve --counts NAME and the SQL view `associations`."""
    stored = colldb.count(db, name, **given)
    if given["drop"]:
        say(f"Removed the stored count {name}.")
    else:
        say(f"Stored {counted(stored, 'pair')}. Use them with --counts {shlex.quote(name)}.")


@command(options.Top, Output, Opening)
def sql(source: Source, query: Annotated[str, _argument("QUERY", "SQL.")], **given: Any) -> None:
    """Run a query on the database's views and macros."""
    ask("sql", source, query, given=given)


@command(Destination)
def measures(**given: Any) -> None:
    """List each measure, with its formula and its bias."""
    send(colldb.measures(), Destination.parse(given))


@command()
def upgrade(db: Db) -> None:
    """Bring a database's format, views and macros up to date."""
    say(f"{db} is up to date, in format {colldb.upgrade(db)}.")
