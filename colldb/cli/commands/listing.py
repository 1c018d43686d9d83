"""The commands that list words and phrases, and that compare them."""

from typing import Annotated, Any

from colldb import options
from colldb.cli.binding import command
from colldb.cli.commands.arguments import Argument, Source, Word
from colldb.cli.showing import Output, Picture, ask, limit_groups
from colldb.options import Opening
from colldb.runtime.startup import one_blas_thread

PANEL = "Words and phrases"
_COURSES = 3
_SKETCH_ROWS = 6
_BIN_ROWS = 4
_SENSE_LINES = 5
_TRANSLATIONS = 3


@command(PANEL, "demo.duckdb --stopwords en", options.Words, Picture, Output, Opening)
def words(source: Source, **given: Any) -> None:
    """List the words by frequency. With --across, each word has a row in every bin, and --top
    counts words."""
    if given["across"] and not given["rows"]:
        limit_groups(given, _COURSES, "words")
    ask("words", source, given=given, is_whole=bool(given["across"]))


@command(PANEL, "demo.duckdb --length 4", options.Ngrams, Output, Opening)
def ngrams(source: Source, **given: Any) -> None:
    """List sequences of words, or frames with an open slot. --stopwords drops those that begin or
    end with one."""
    ask("ngrams", source, given=given)


@command(PANEL, 'demo.duckdb "the * war"', options.Breakdown, Output, Opening)
def hits(
    source: Source,
    query: Annotated[str, Argument("QUERY", "A word, a phrase, items, or CQL.")],
    **given: Any,
) -> None:
    """Count a query's hits. They are grouped by what matched, unless --group says otherwise."""
    ask("hits", source, query, given=given)


@command(
    PANEL, "demo.duckdb 1790-Washington-1.txt --position 100", options.Passage, Output, Opening
)
def context(
    source: Source,
    document: Annotated[str, Argument("DOCUMENT", "A document's name, as `kwic` gives it.")],
    **given: Any,
) -> None:
    """Show the text around a place in a document. With --annotation, its tokens."""
    ask("context", source, document, given=given)


@command(PANEL, "demo.duckdb war", options.Sketching, Output, Opening)
def sketch(source: Source, word: Word, **given: Any) -> None:
    """Rank a word's collocates by grammatical relation. --top is for each relation."""
    limit_groups(given, _SKETCH_ROWS, "of each relation")
    ask("sketch", source, word, given=given)


@command(PANEL, "demo.duckdb decision --top 20", Output, Opening, options.Drafting)
def entry(
    source: Source,
    word: Annotated[list[str], Argument("WORD...", "A lemma, or several for a small dictionary.")],
    **given: Any,
) -> None:
    """Draft a word's entry in a collocation dictionary. Only its own sentences are parsed."""
    one_blas_thread()
    ask("entry", source, word, given=given, is_whole=True, lang=_own_lang(source, given))


@command(PANEL, "demo.duckdb power", options.Senses, Output, Opening)
def senses(
    source: Source,
    query: Annotated[str, Argument("QUERY", "A word, a phrase, items, or CQL.")],
    **given: Any,
) -> None:
    """Sort a query's hits into groups of like use. Each is named by its collocates, and has an
    example. With --lines, --top is for each sense."""
    one_blas_thread()
    if given["lines"] and not given["sense"]:
        limit_groups(given, _SENSE_LINES, "of each sense")
    ask("senses", source, query, given=given)


def _own_lang(source: str, given: dict[str, Any]) -> str | None:
    """Files are tokenised by --lang too. A database has its tokens already."""
    from colldb.build.opening import names_a_database

    is_loaded = names_a_database(source, Opening.parse(Opening.pick(given)))
    return given.pop("lang") if is_loaded else given["lang"]


@command(PANEL, "demo.duckdb --top 10", Output, Opening, options.Terminology)
def terms(source: Source, **given: Any) -> None:
    """List a field's terms, of one word or several, each with an example. -o FILE.tbx writes a
    termbase."""
    ask("terms", source, given=given, lang=_own_lang(source, given))


@command(PANEL, "memory.po mask --to fr", options.Translating, Output, Opening)
def translate(
    source: Source,
    query: Annotated[list[str], Argument("QUERY...", "Words, phrases or other queries.")],
    **given: Any,
) -> None:
    """List a query's translations in a translation memory. The frequencies count translation
    units. With several queries, --top is for each."""
    if len(query) > 1:
        limit_groups(given, _TRANSLATIONS, "of each query")
    ask("translate", source, query if len(query) > 1 else query[0], given=given)


@command(PANEL, 'demo.duckdb war --a "year > 1945"', options.Comparing, Picture, Output, Opening)
def compare(source: Source, word: Word, **given: Any) -> None:
    """Compare a word's collocates in two subcorpora, two corpora, or along a column. With --across,
    --top is for each bin."""
    if given["across"] and not given["collocates"]:
        limit_groups(given, _BIN_ROWS, "of each bin")
    ask("compare", source, word, given=given, is_whole=bool(given["across"]))


@command(PANEL, 'demo.duckdb --a "year > 1945"', options.Keywords, Output, Opening)
def keywords(source: Source, **given: Any) -> None:
    """List the words or pairs typical of a subcorpus or corpus. They are set against --b, the rest,
    or a --reference."""
    ask("keywords", source, given=given)
