"""The options that say how a source is read and held."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

from colldb.errors import flag
from colldb.options.declaration import Options, group, option

File = str | PathLike[str]
PATH_TYPES = (str, PathLike)
INPUT_FORMATS = (
    *("text", "tokens", "conllu", "vrt", "tei", "csv", "tsv", "xlsx", "jsonl", "parquet"),
    *("treetagger", "tagged"),
    *("docx", "odt", "pdf", "epub", "html", "subtitles", "iramuteq", "nexis", "json"),
    *("chat", "elan", "textgrid", "whatsapp"),
    *("tmx", "xliff", "po", "aligned"),
    *("counts", "matrix", "ucs"),
)
CLEANINGS = ("html", "gutenberg", "hyphens", "duplicates")
ABOUT_COUNTS = (
    "The stored count to use in place of counting again; in load, the name for an import."
)


@group
class Resources(Options):
    memory_limit: str | None = option(
        None, "Memory for DuckDB, such as 2GB; past it, work spills to disk.", "SIZE"
    )
    threads: int | None = option(None, "Threads to use. Default: all cores.", low=1, high=1024)


@group
class Reading(Options):
    input_format: str | None = option(
        None,
        f"{', '.join(INPUT_FORMATS)}. Default: by extension, or by what the file holds.",
        "NAME",
        choices=INPUT_FORMATS,
    )
    encoding: str = option("utf-8", "The files' encoding. A byte-order mark overrides it.", "NAME")
    text_column: str | None = option(
        None,
        "A table's column of text; for translations one a language, as en,fr or "
        "en=source,fr=target. Default: text.",
        "NAME",
    )
    input_table: str | None = option(
        None, "The table or view to read from a DuckDB or SQLite file, or a database's URL.", "NAME"
    )
    input_query: str | None = option(None, "A SELECT to read from there instead.", "SQL")
    key: str | None = option(
        None,
        "In a table, the column whose value names each row's document. Rows that are already "
        "loaded are passed over.",
        "COLUMN",
    )
    vrt_columns: str | None = option(
        None, "A vertical file's columns, such as word,pos,lemma. Default: as they look.", "NAMES"
    )
    document_tag: str | None = option(
        None, "In vertical and XML files, the element that is a document, such as u.", "NAME"
    )
    document_column: str | None = option(
        None, "In a table, rows with one value here make a document, and each is a turn.", "NAME"
    )
    tiers: str | None = option(
        None,
        "The tiers of ELAN and TextGrid files that hold speech, such as A,B or tx@*. "
        "Default: as they look.",
        "NAMES",
    )
    metadata: str | Any = option(
        None, "A table with a `file` or `speaker` column, and any others.", "FILE"
    )
    metadata_key: str | None = option(
        None, "Join that table on this metadata column, or on KIND.ATTRIBUTE.", "NAME"
    )
    metadata_encoding: str | None = option(
        None,
        f"That table's encoding. Default: UTF-8 if it is that, and else {flag('encoding')}.",
        "NAME",
    )
    date_order: str | None = option(
        None,
        "dmy or mdy: how to read 01/02/2024 in metadata and chats.",
        "ORDER",
        choices=("dmy", "mdy"),
    )
    decimal_mark: str | None = option(
        None, "point or comma: how to read 1,234 in metadata.", "NAME", choices=("point", "comma")
    )


@group
class Tokenising(Options):
    lang: str | None = option(
        None,
        "Add a language's own word rules: en, fr, de, sv, tr... In a parallel corpus, choose that "
        "language.",
        "CODE",
    )
    token_pattern: str | None = option(None, "What a word is, in place of the rules.", "REGEX")
    keep_punctuation: bool = option(False, "Make each punctuation mark a token.")
    tagger: str | None = option(
        None, "Annotate plain text: simplemma (lemmas) or spacy:MODEL (all).", "NAME"
    )
    clean: str | Sequence[str] | None = option(
        None,
        f"Take out more than the default: {', '.join(CLEANINGS)}. With none, the text stays as it is.",
        "NAMES",
    )


@group
class Opening(Resources, Tokenising, Reading):
    """For a SOURCE: a database, or input files."""


@group
class Loading(Opening):
    replace: bool = option(
        False,
        "Replace documents whose files or keyed rows have changed, and values that "
        f"{flag('metadata')} changes.",
    )
    counts: str | None = option(None, ABOUT_COUNTS, "NAME")
