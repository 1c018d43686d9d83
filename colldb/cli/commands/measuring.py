"""The commands for measures, matrices, vectors and pictures."""

from typing import Annotated, Any

import colldb
from colldb import options
from colldb.cli.binding import command
from colldb.cli.commands.arguments import Argument, Source, Word
from colldb.cli.feedback import say
from colldb.cli.showing import (
    TABLE_COLUMNS,
    TABLE_ROWS,
    Destination,
    Output,
    OutputFile,
    Picture,
    ask,
    check_outputs,
    destination,
    draw,
    format_of,
    is_table,
    print_sql,
    send,
)
from colldb.options import Evaluating, Opening
from colldb.runtime import staging

PANEL = "Measures, vectors and pictures"


@command(PANEL, "demo.duckdb cold war", options.Explaining, Output, Opening)
def explain(
    source: Source,
    word: Word,
    collocate: Annotated[str | None, Argument("[COLLOCATE]", "The word in its window.")] = None,
    **given: Any,
) -> None:
    """Show everything behind one pair's scores. The window is five words a side, unless one is
    given. With no COLLOCATE, WORD is a phrase, which is scored at its weakest split. With --to,
    COLLOCATE is a translation."""
    ask("explain", source, word, collocate, given=given)


@command(PANEL, "--select measure,formula", options.Shaping, Destination)
def measures(**given: Any) -> None:
    """List each measure, with its formula and its bias."""
    send(colldb.measures(**options.Shaping.pick(given)), destination(given))


@command(PANEL, "demo.duckdb gold.txt --measures ll,pmi", Evaluating, Output, Picture, Opening)
def evaluate(
    source: Annotated[str, Argument("SOURCE", "A corpus, counts, or a table of scores.")],
    gold: Annotated[
        str | None, Argument("[GOLD]", "A file of true pairs, or the table's column of labels.")
    ] = None,
    **given: Any,
) -> None:
    """Tell which measure best finds the true collocations. The candidates are the rows of `pairs`,
    or those of a table that has its own scores and labels."""
    output = Output.parse(Output.pick(given))
    format_of(output)
    check_outputs(given)
    result = colldb.evaluate(source, gold, **Evaluating.pick(given) | Opening.pick(given))
    if output.show_sql:
        print_sql(result)
        return
    with staging.all_or_nothing():
        send(result, output)
        draw(result, given["plot"])


@command(PANEL, "demo.duckdb --rows war,peace --weight ppmi", options.Matrices, Output, Opening)
def matrix(source: Source, **given: Any) -> None:
    """Show a matrix of words by words, or by documents. The window is five words a side, unless one is
    given."""
    cut = {}
    if is_table(given):
        for side, size in (("rows", TABLE_ROWS), ("columns", TABLE_COLUMNS)):
            if all(given[name] is None for name in (side, f"{side}_file", f"top_{side}")):
                cut[f"top_{side}"] = size

    def remark(result: Any) -> None:
        grid = result.grid()
        sizes = {"top_rows": len(grid), "top_columns": len(grid.columns) - 1}
        if any(sizes[name] - given["margins"] >= size for name, size in cut.items()):
            say("The most frequent only. Choose others with --rows and --columns.")

    ask("matrix", source, given=given | cut, remark=remark if cut else None)


@command(PANEL, "demo.duckdb war", options.Similarity, Output, Opening)
def similar(source: Source, word: Word, **given: Any) -> None:
    """List the nearest words by cosine. The window is two words a side, unless one is given. With
    --transpose, WORD is a document."""
    ask("similar", source, word, given=given)


@command(PANEL, "demo.duckdb --dimensions 50 -o words.vec", options.Embedding, Destination, Opening)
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


@command(PANEL, "bars demo.duckdb war -o war.png", OutputFile, options.Plotting, Opening)
def plot(
    kind: Annotated[str, Argument("KIND", f"{', '.join(options.PLOTS)}.")],
    source: Source,
    word: Annotated[str | None, Argument("[WORD]", "The word to look at.")] = None,
    **given: Any,
) -> None:
    """Draw a picture, to PNG, SVG or PDF. The kinds, with the command whose options each takes:
    arrows and heatmap (matrix), map (similar), bars, network and scatter (collocates, or pairs if
    there is no WORD)."""
    target = given["output"] or f"{kind}.png"
    with colldb.open(source, **Opening.pick(given)) as corpus:
        corpus.plot(kind, word, output=target, **options.Plotting.pick(given))
    say(f"Wrote {target}.")
