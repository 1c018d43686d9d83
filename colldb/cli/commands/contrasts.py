"""The commands that set one part of a corpus against another."""

from typing import Any

from colldb import options
from colldb.cli.binding import command
from colldb.cli.commands.arguments import Source, Word
from colldb.cli.showing import Output, Picture, ask, limit_groups
from colldb.options import Opening

_BIN_ROWS = 4


@command(options.Comparing, Picture, Output, Opening)
def compare(source: Source, word: Word, **given: Any) -> None:
    """Compare a word's collocates in two subcorpora, two corpora, or along a column. With --across,
    --top is for each bin."""
    if given["across"] and not given["collocates"]:
        limit_groups(given, _BIN_ROWS, "of each bin")
    ask("compare", source, word, given=given, is_whole=bool(given["across"]))


@command(options.Keywords, Output, Opening)
def keywords(source: Source, **given: Any) -> None:
    """List the words or pairs typical of a subcorpus or corpus. They are set against --b, the rest,
    or a --reference."""
    ask("keywords", source, given=given)
