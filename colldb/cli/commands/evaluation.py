"""The command that judges the measures."""

import sys
from typing import Annotated, Any

import colldb
from colldb.cli.binding import command
from colldb.cli.commands.arguments import argument
from colldb.cli.showing import Output, Picture, check_outputs, draw, format_of, send
from colldb.options import Evaluating, Opening
from colldb.runtime import staging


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
    output = Output.parse(Output.pick(given))
    format_of(output)
    check_outputs(given)
    result = colldb.evaluate(source, gold, **Evaluating.pick(given), **Opening.pick(given))
    if output.show_sql:
        sys.stdout.buffer.write(f"{result.sql};\n".encode())
        sys.stdout.flush()
        return
    with staging.all_or_nothing():
        send(result, output)
        draw(result, given["plot"])
