"""The commands. Each calls the Python function or method of the same name."""

import shlex
from typing import TYPE_CHECKING, Annotated, Any

import typer

import colldb
from colldb import options
from colldb.cli.binding import app, command
from colldb.cli.feedback import say
from colldb.cli.showing import (
    TABLE_COLUMNS,
    TABLE_ROWS,
    Destination,
    Output,
    ask,
    asking,
    format_of,
    send,
)
from colldb.options import Opening
from colldb.progress import counted

if TYPE_CHECKING:
    from colldb.loading import LoadReport


def _argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False)


Db = Annotated[str, _argument("DB", "A colldb database file.")]
Source = Annotated[str, _argument("SOURCE", "A database, or an input file or folder.")]
Word = Annotated[str, _argument("WORD", "The word to look at.")]

_SKETCH_ROWS = 6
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
    for name, pairs in report.imported.items():
        say(f"Stored {counted(pairs, 'pair')} in {db}. Use them with --counts {shlex.quote(name)}.")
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


@command(options.Concordance, Output, Opening)
def kwic(
    source: Source,
    query: Annotated[str, _argument("QUERY", "A word, a wildcard, or a sequence of items.")],
    **given: Any,
) -> None:
    """Show a concordance. With --near, the lines behind a pair."""
    ask("kwic", source, query, given=given)


@command(options.Sketching, Output, Opening)
def sketch(source: Source, word: Word, **given: Any) -> None:
    """Rank a word's collocates by grammatical relation. --top is for each relation."""
    if given["top"] is None and format_of(Destination.parse(Destination.pick(given))) == "table":
        given["top"] = _SKETCH_ROWS
        say(f"The first {_SKETCH_ROWS} of each relation. --top N shows more.")
    ask("sketch", source, word, given=given)


@command(options.Merge, Destination)
def merge(
    db: Db, name: Annotated[str, _argument("LAYER", "A name, such as units.")], **given: Any
) -> None:
    """Join pairs into units, as a new layer. All adjacent pairs that pass the filters are joined,
    or those of --pattern."""
    destination = Destination.parse(Destination.pick(given))
    is_table = format_of(destination) == "table"
    units = colldb.merge(db, name, **options.Merge.pick(given))
    if given["drop"]:
        say(f"Removed the layer {name}.")
        return
    send(units.head(TABLE_ROWS) if is_table else units, destination)
    say(f"Use the units with --layer {shlex.quote(name)}.")


@command(options.Matrices, Output, Opening)
def matrix(source: Source, **given: Any) -> None:
    """Show a term-term or term-document matrix. The window is five words a side, unless one is
    given."""
    cut = {}
    if format_of(Destination.parse(Destination.pick(given))) == "table":
        for side, size in (("rows", TABLE_ROWS), ("columns", TABLE_COLUMNS)):
            if all(given[name] is None for name in (side, f"{side}_file", f"top_{side}")):
                cut[f"top_{side}"] = size
    with asking("matrix", source, given=given | cut) as result:
        if cut and result is not None:
            grid = result.grid()
            sizes = {"top_rows": len(grid), "top_columns": len(grid.columns) - 1}
            if any(sizes[name] - given["margins"] >= size for name, size in cut.items()):
                say("The most frequent only. Choose others with --rows and --columns.")


@command(options.Similarity, Output, Opening)
def similar(source: Source, word: Word, **given: Any) -> None:
    """List the nearest words by cosine. The window is two words a side, unless one is given. With
    --transpose, WORD is a document."""
    ask("similar", source, word, given=given)


@command(options.Embedding, Destination, Opening)
def vectors(source: Source, **given: Any) -> None:
    """Make dense word vectors by SVD. The window is two words a side, unless one is given. Save
    them with -o FILE.vec, or keep them with --store."""
    if (given["store"] or given["drop"]) and not (given["output"] or given["format"]):
        with colldb.open(source, **Opening.pick(given)) as corpus:
            made = corpus.vectors(**options.Embedding.pick(given))
        stored = f"Stored {made.caption}.\nUse them with: similar --dense"
        say("Removed the stored vectors." if given["drop"] else stored)
        return
    if (given["output"] or "").lower().endswith(".txt"):
        given["format"] = given["format"] or "word2vec"
    ask("vectors", source, given=given)


@command(options.Plotting, Opening)
def plot(
    kind: Annotated[str, _argument("KIND", f"{', '.join(options.PLOTS)}.")],
    source: Source,
    word: Annotated[str | None, _argument("[WORD]", "The word to look at.")] = None,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")
    ] = None,
    **given: Any,
) -> None:
    """Draw a picture, to PNG, SVG or PDF. The kinds, with the command whose options each takes:
    arrows and heatmap (matrix), map (similar), bars, network and scatter (collocates, or pairs if
    there is no WORD)."""
    target = output or f"{kind}.png"
    with colldb.open(source, **Opening.pick(given)) as corpus:
        corpus.plot(kind, word, output=target, **options.Plotting.pick(given))
    say(f"Wrote {target}.")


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
