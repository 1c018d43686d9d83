"""The commands that most work begins with."""

import shlex
from typing import TYPE_CHECKING, Annotated, Any

import colldb
from colldb import options
from colldb.cli import previewing
from colldb.cli.binding import command
from colldb.cli.commands.arguments import Argument, Db, Source
from colldb.cli.feedback import say
from colldb.cli.showing import (
    Output,
    ask,
    is_table,
    limit_groups,
)
from colldb.options import Opening
from colldb.runtime.progress import counted
from colldb.wording import dashed

if TYPE_CHECKING:
    from colldb.build.load import LoadReport

PANEL = "Start here"
_ROWS_A_WORD = 10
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
    if report.replaced_rows:
        say(f"Replaced {counted(report.replaced_rows, 'row')}.")
    if report.unchanged_rows:
        say(f"Passed over {counted(report.unchanged_rows, 'row')} that {db} already holds.")
    if report.languages:
        sizes = (f"{size(*own)} in {lang}" for lang, own in report.languages.items())
        say(f"{db} holds {'; '.join(sizes)}.")
    elif report.total_documents != report.documents or not (report.documents or report.imported):
        say(f"{db} holds {size(report.total_documents, report.total_tokens)}.")


@command(PANEL, "")
def demo() -> None:
    """Build demo.duckdb from real text, and show its collocations. The text is the US State of the
    Union addresses."""
    from colldb.demo import DATABASE, build

    _report(DATABASE, build())
    flags = [part for name, v in _DEMO_FLAGS.items() for part in (dashed(name), str(v))]
    print(f"\n$ colldb pairs {DATABASE} {shlex.join(flags)}")
    ask("pairs", str(DATABASE), given=_DEMO_FLAGS)
    print(_DEMO_NEXT, flush=True)


@options.group
class DryRun(options.Options):
    dry_run: bool = options.option(False, "Show how the input would be read, and write nothing.")


@command(PANEL, "speeches.duckdb speeches --lang en", options.Loading, DryRun)
def load(
    db: Db,
    paths: Annotated[
        list[str] | None,
        Argument("[PATH]...", "Files, folders or a database's URL. Metadata may come alone."),
    ] = None,
    **given: Any,
) -> None:
    """Create a database from files and folders, or add to one. All or nothing is stored."""
    if given.pop("dry_run"):
        previewing.show(colldb.preview(paths or [], db=db, **given))
    else:
        _report(db, colldb.load(db, paths or None, **given))


@command(PANEL, "demo.duckdb war --stopwords en", options.Collocates, Output, Opening)
def collocates(
    source: Source,
    word: Annotated[list[str], Argument("WORD...", "Words, phrases or other queries.")],
    **given: Any,
) -> None:
    """Rank a word's collocates. The window is five words a side, unless one is given. With several
    words, --top is for each."""
    if len(word) > 1:
        limit_groups(given, _ROWS_A_WORD, "of each word")
    ask("collocates", source, word if len(word) > 1 else word[0], given=given)


@command(PANEL, "demo.duckdb --by pmi --min-freq 20", options.Ranking, Output, Opening)
def pairs(source: Source, **given: Any) -> None:
    """Rank the pairs of the whole corpus. They are adjacent words, unless a window is given."""
    ask("pairs", source, given=given)


@command(PANEL, "demo.duckdb war --near cold", options.Concordance, Output, Opening)
def kwic(
    source: Source,
    query: Annotated[str, Argument("QUERY", "A word, a phrase, items, or with --cql, CQL.")],
    **given: Any,
) -> None:
    """Show a concordance. With --near, the lines behind a pair."""
    has_two_sides = any(given[name] is not None for name in ("to", "aligned", "not_aligned"))
    if has_two_sides and is_table(given) and given["width"] in (None, options.Concordance.width):
        given["sentence"] = True  # to stand above the whole of the other side
    ask("kwic", source, query, given=given)


@command(PANEL, "demo.duckdb", options.Serve)
def serve(
    source: Annotated[
        str | None, Argument("[SOURCE]", "A database, or an input file or folder.")
    ] = None,
    **given: Any,
) -> None:
    """Serve a corpus, or a library of them, as a web page and an HTTP API."""
    colldb.serve(source, **given)
