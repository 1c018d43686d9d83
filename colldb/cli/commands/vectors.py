"""The commands for matrices, vectors and pictures."""

from typing import Annotated, Any

import colldb
from colldb import options
from colldb.cli.binding import command
from colldb.cli.commands.arguments import Source, Word, argument
from colldb.cli.feedback import say
from colldb.cli.showing import (
    TABLE_COLUMNS,
    TABLE_ROWS,
    Destination,
    Output,
    OutputFile,
    ask,
    asking,
    format_of,
)
from colldb.options import Opening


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


@command(OutputFile, options.Plotting, Opening)
def plot(
    kind: Annotated[str, argument("KIND", f"{', '.join(options.PLOTS)}.")],
    source: Source,
    word: Annotated[str | None, argument("[WORD]", "The word to look at.")] = None,
    **given: Any,
) -> None:
    """Draw a picture, to PNG, SVG or PDF. The kinds, with the command whose options each takes:
    arrows and heatmap (matrix), map (similar), bars, network and scatter (collocates, or pairs if
    there is no WORD)."""
    target = given["output"] or f"{kind}.png"
    with colldb.open(source, **Opening.pick(given)) as corpus:
        corpus.plot(kind, word, output=target, **options.Plotting.pick(given))
    say(f"Wrote {target}.")
