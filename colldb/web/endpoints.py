"""What the API offers: each command that only reads, less the options that name files or write."""

import dataclasses
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from colldb import options
from colldb.options import Options, option
from colldb.text.stopwords import LANGUAGES

PAGE_ROWS = 1000
MOST_PAGE_ROWS = 10_000
TABLES = ("json", "csv", "tsv", "xlsx")
PICTURES = ("png", "svg", "pdf")
# Options that take a file, or else one of these names.
NAMED = {"stopwords": tuple(LANGUAGES), "grammar": ("dependencies", "patterns", "neighbours")}
_UNSERVED = ("store", "drop", "label", "page")

Field = dataclasses.Field[Any]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Delivery(Options):
    page: int = option(1, "Which page to give. A page has `top` rows, or else `page_size`.", low=1)
    page_size: int = option(
        PAGE_ROWS, "The rows of a page, where `top` does not say.", low=1, high=MOST_PAGE_ROWS
    )
    format: str | None = option(None, "Download all the rows, or the top ones, as a file.")
    bom: bool = option(False, "Start a CSV or TSV file with the byte-order mark that Excel needs.")
    non_finite: bool = option(False, "Give inf, -inf and nan as text, and not as missing values.")
    show_sql: bool = option(False, "Give the call as a command line, in Python and in SQL.")


_LOOKUPS = {"collocates", "hits", "kwic", "context", "explain", "complete", "words"}
_LOOKUPS |= {"info", "documents", "overview", "schema", "measures"}


@dataclasses.dataclass(frozen=True)
class Endpoint:
    name: str  # that of a Corpus's method
    group: type[Options] = options.Shaping
    arguments: Sequence[str] = ()
    optional: Sequence[str] = ()  # further arguments
    formats: Sequence[str] = TABLES
    is_command: bool = True  # whether the command line has it too
    needs_corpus: bool = True

    @property
    def is_lookup(self) -> bool:
        """Whether it reads only a small part of the corpus, and so is quick as a rule."""
        return self.name in _LOOKUPS

    @property
    def takes_reference(self) -> bool:
        return any(field.name == "reference" for field in dataclasses.fields(self.group))

    @cached_property
    def fields(self) -> dict[str, Field]:
        def is_served(field: Field) -> bool:
            names_a_file = any(
                kind in (field.metadata["metavar"] or "") for kind in ("FILE", "SOURCE")
            )
            return field.name in NAMED or not (names_a_file or field.name in _UNSERVED)

        return {field.name: field for field in dataclasses.fields(self.group) if is_served(field)}


ENDPOINTS = {
    endpoint.name: endpoint
    for endpoint in (
        Endpoint("info", options.Describing),
        Endpoint("words", options.Words),
        Endpoint("pairs", options.Ranking),
        Endpoint("collocates", options.Collocates, ["word"]),
        Endpoint("hits", options.Breakdown, ["query"]),
        Endpoint("ngrams", options.Ngrams),
        Endpoint("kwic", options.Concordance, ["query"]),
        Endpoint("context", options.Passage, ["document"]),
        Endpoint("explain", options.Explaining, ["word"], ["collocate"]),
        Endpoint("sketch", options.Sketching, ["word"]),
        Endpoint("compare", options.Comparing, ["word"]),
        Endpoint("keywords", options.Keywords),
        Endpoint("terms", options.Terminology, formats=(*TABLES, "tbx")),
        Endpoint("evaluate", options.Evaluating, ["gold"]),
        Endpoint("matrix", options.Matrices),
        Endpoint("similar", options.Similarity, ["word"]),
        Endpoint("vectors", options.Embedding),
        Endpoint("plot", options.Plotting, ["kind"], ["word"], PICTURES),
        Endpoint("measures", needs_corpus=False),
        Endpoint("sql", options.Top, ["query"]),
        Endpoint("complete", options.Completing, [], ["prefix"], is_command=False),
        Endpoint("documents", options.Browsing, is_command=False),
        Endpoint("overview", formats=["json"], is_command=False),
        Endpoint("schema", formats=["json"], is_command=False),
    )
}
