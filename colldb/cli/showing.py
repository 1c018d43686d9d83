"""Runs a command that gives rows, and sends them where the user asked."""

import os
import stat
import sys
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from colldb.cli.feedback import say
from colldb.errors import UsageError
from colldb.options import Opening, Options, group, option
from colldb.runtime import progress, staging

if TYPE_CHECKING:
    from colldb.results import Result

TABLE_ROWS = 25
TABLE_COLUMNS = 8
FORMATS = (
    *("table", "csv", "tsv", "json", "jsonl", "markdown", "latex", "html", "parquet", "xlsx"),
    *("ds (pairs)", "tbx (terms)", "mtx (matrix)", "word2vec (vectors)"),
)


@group
class OutputFile(Options):
    output: str | None = option(None, "Write to this file.", "FILE")


@group
class Destination(OutputFile):
    format: str | None = option(
        None, f"{', '.join(FORMATS)}. Default: by the file's extension, else table.", "NAME"
    )


@group
class Output(Destination):
    show_sql: bool = option(False, "Print the query that gives these rows, and do not run it.")


@group
class Picture(Options):
    plot: str | None = option(None, "Also draw the result, to a PNG, SVG or PDF file.", "FILE")


def draw(result: "Result", picture: str | None) -> None:
    if picture is not None:
        result.plot(picture)
        say(f"Wrote {picture}.")


def format_of(output: Destination) -> str:
    from colldb.export import files

    kind = files.format_of(output.output, output.format)
    if kind in ("parquet", "xlsx") and not output.output and sys.stdout.isatty():
        raise UsageError(f"{kind} is not text. Name a file, as with -o result.{kind}.")
    return kind


def check_outputs(given: dict[str, Any]) -> None:
    """Refuse now what would otherwise fail after the work, or undo part of it."""
    rows, picture = given.get("output"), given.get("plot")
    if picture is not None:
        from colldb.export import plots

        plots.check_path(picture)
    if rows and picture and Path(rows).resolve() == Path(picture).resolve():
        raise UsageError(f"-o and --plot both name {rows}. Give each a file of its own.")


def destination(given: dict[str, Any]) -> Destination:
    return Destination.parse(Destination.pick(given))


def is_table(given: dict[str, Any]) -> bool:
    return format_of(destination(given)) == "table"


def print_sql(result: "Result") -> None:
    sys.stdout.buffer.write(f"{result.sql.rstrip().rstrip(';')};\n".encode())
    sys.stdout.flush()


def limit_groups(given: dict[str, Any], top: int, what: str) -> None:
    """A table's default --top, where it does not count the rows."""
    if given["top"] is None and is_table(given):
        given["top"] = top
        say(f"The first {top} {what}. --top N shows more.")


def ask(
    method: str,
    source: str,
    *arguments: object,
    given: dict[str, Any],
    is_whole: bool = False,
    remark: Callable[[Any], None] | None = None,
    **also: object,
) -> None:
    """Call a corpus's method with those of the options that are its own, and `also`, and show the
    result. `remark` may then say more of it. A table is cut short unless it `is_whole`."""
    from colldb import api
    from colldb.export.stamps import STAMPED

    output = Output.parse(Output.pick(given))
    kind = format_of(output)
    check_outputs(given)
    others = Output.pick(given) | Opening.pick(given) | Picture.pick(given)
    own = {name: value for name, value in given.items() if name not in others}
    is_cut = kind == "table" and own.get("top", 0) is None and not is_whole
    if is_cut:
        own["top"] = TABLE_ROWS
    if kind in STAMPED:  # a fingerprint is of the whole text
        corpus = api.open(source, **Opening.pick(given))
    else:
        corpus = api.open_for(method, own, source, **Opening.pick(given))
    with corpus, staging.all_or_nothing():
        call: Callable[..., Result] = getattr(corpus, method)
        with progress.task("Working"):
            result = call(*arguments, **own, **also)
        if output.show_sql:
            print_sql(result)
            return
        send(result, output)
        if remark:
            remark(result)
        if is_cut and len(result) == TABLE_ROWS:
            say(f"The first {TABLE_ROWS} rows. --top N shows more; -o FILE.csv saves them all.")
        for hint in result.hints:
            say(f"Hint: {hint}")
        draw(result, given.get("plot"))


def _goes_to_a_file() -> bool:
    try:
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    except OSError:
        return False


def send(result: "Result", output: Destination) -> None:
    kind = format_of(output)
    if kind == "table":
        with progress.task("Working"):
            result.prepare()
    if output.output:
        with progress.task(f"Writing {output.output}"):
            result.write(output.output, kind)
        return
    sys.stdout.flush()
    # A bar would get in among rows that go to the terminal, perhaps through a pipe.
    with progress.task("Working") if _goes_to_a_file() else nullcontext():
        result.write(sys.stdout.buffer, kind)
    sys.stdout.buffer.flush()
