"""The commands that list words, pairs and lines."""

from typing import Annotated, Any

import colldb
from colldb import options
from colldb.cli.binding import command
from colldb.cli.commands.arguments import Source, Word, argument
from colldb.cli.showing import (
    Destination,
    Output,
    Picture,
    ask,
    limit_groups,
    send,
)
from colldb.options import Opening

_ROWS_A_WORD = 10
_SKETCH_ROWS = 6
_COURSES = 3


@command(options.Words, Picture, Output, Opening)
def words(source: Source, **given: Any) -> None:
    """List the words by frequency. With --across, each word has a row in every bin, and --top
    counts words."""
    if given["across"] and not given["rows"]:
        limit_groups(given, _COURSES, "words")
    ask("words", source, given=given, is_whole=bool(given["across"]))


@command(options.Ranking, Output, Opening)
def pairs(source: Source, **given: Any) -> None:
    """Rank the pairs of the whole corpus. They are adjacent words, unless a window is given."""
    ask("pairs", source, given=given)


@command(options.Collocates, Output, Opening)
def collocates(
    source: Source,
    word: Annotated[list[str], argument("WORD...", "Words, phrases or other queries.")],
    **given: Any,
) -> None:
    """Rank a word's collocates. The window is five words a side, unless one is given. With several
    words, --top is for each."""
    if len(word) > 1:
        limit_groups(given, _ROWS_A_WORD, "of each word")
    ask("collocates", source, word if len(word) > 1 else word[0], given=given)


@command(options.Explaining, Output, Opening)
def explain(
    source: Source,
    word: Word,
    collocate: Annotated[str | None, argument("[COLLOCATE]", "The word in its window.")] = None,
    **given: Any,
) -> None:
    """Show everything behind one pair's scores. The window is five words a side, unless one is
    given. With no COLLOCATE, WORD is a phrase, which is scored at its weakest split."""
    ask("explain", source, word, collocate, given=given)


@command(options.Concordance, Output, Opening)
def kwic(
    source: Source,
    query: Annotated[str, argument("QUERY", "A word, a phrase, items, or with --cql, CQL.")],
    **given: Any,
) -> None:
    """Show a concordance. With --near, the lines behind a pair."""
    ask("kwic", source, query, given=given)


@command(options.Passage, Output, Opening)
def context(
    source: Source,
    document: Annotated[str, argument("DOCUMENT", "A document's name, as `kwic` gives it.")],
    **given: Any,
) -> None:
    """Show the text around a place in a document. With --annotation, its tokens."""
    ask("context", source, document, given=given)


@command(options.Breakdown, Output, Opening)
def hits(
    source: Source,
    query: Annotated[str, argument("QUERY", "A word, a phrase, items, or CQL.")],
    **given: Any,
) -> None:
    """Count a query's hits. They are grouped by what matched, unless --group says otherwise."""
    ask("hits", source, query, given=given)


@command(options.Ngrams, Output, Opening)
def ngrams(source: Source, **given: Any) -> None:
    """List sequences of words, or frames with an open slot. --stopwords drops those that begin or
    end with one."""
    ask("ngrams", source, given=given)


@command(options.Sketching, Output, Opening)
def sketch(source: Source, word: Word, **given: Any) -> None:
    """Rank a word's collocates by grammatical relation. --top is for each relation."""
    limit_groups(given, _SKETCH_ROWS, "of each relation")
    ask("sketch", source, word, given=given)


@command(options.Top, Output, Opening)
def sql(source: Source, query: Annotated[str, argument("QUERY", "SQL.")], **given: Any) -> None:
    """Run a query on the database's views and macros."""
    ask("sql", source, query, given=given)


@command(options.Shaping, Destination)
def measures(**given: Any) -> None:
    """List each measure, with its formula and its bias."""
    send(colldb.measures(**options.Shaping.pick(given)), Destination.parse(Destination.pick(given)))
