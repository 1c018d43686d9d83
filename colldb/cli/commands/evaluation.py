"""The command that judges the measures."""

import sys
from pathlib import Path
from typing import Annotated, Any

import colldb
from colldb.cli.binding import command
from colldb.cli.commands.arguments import argument
from colldb.cli.showing import Output, Picture, draw, format_of, send
from colldb.errors import UsageError
from colldb.options import Evaluating, Opening


@command(Evaluating, Output, Picture, Opening)
def evaluate(
    source: Annotated[str, argument("SOURCE", "A corpus, counts, or a table of scores.")],
    gold: Annotated[
        str | None, argument("[GOLD]", "A file of true pairs, or the table's column of labels.")
    ] = None,
    **given: Any,
) -> None:
    """Tell which measure best finds the true collocations. The candidates are the rows of `pairs`,
    or those of a table that has its own scores and labels."""
    from colldb.output import plots

    output = Output.parse(Output.pick(given))
    format_of(output)
    if given["plot"] is not None:
        plots.check_path(given["plot"])
    for name in filter(None, (source, gold)):
        if output.output and Path(output.output).resolve() == Path(name).resolve():
            raise UsageError(f"-o would overwrite {name}, which is being read. Name another file.")
    result = colldb.evaluate(source, gold, **Evaluating.pick(given), **Opening.pick(given))
    if output.show_sql:
        sys.stdout.buffer.write(f"{result.sql};\n".encode())
        sys.stdout.flush()
        return
    send(result, output)
    draw(result, given["plot"])
