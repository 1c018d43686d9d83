"""What the API offers: each command that only reads, less the options that name files or write.
And the way from a request's parameters to a call of the Python API."""

import dataclasses
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, get_args, get_origin

from colldb import options
from colldb.errors import UsageError, flag, unknown
from colldb.options import Options, option
from colldb.options.declaration import plain_type
from colldb.results.commands import Command
from colldb.text.stopwords import LANGUAGES
from colldb.text.tagging import installed_models
from colldb.web.library import Library

PAGE_ROWS = 1000
MOST_PAGE_ROWS = 10_000
TABLES = ("json", "csv", "tsv", "xlsx")
PICTURES = ("png", "svg", "pdf")
# Options that take a file, or else one of these names.
NAMED = {"stopwords": tuple(LANGUAGES), "grammar": ("dependencies", "patterns", "neighbours")}
_UNSERVED = ("store", "drop", "label", "page")
_TRUTH = {"true": True, "1": True, "": True, "false": False, "0": False}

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


DELIVERY = {field.name: field for field in dataclasses.fields(Delivery)}
_LOOKUPS = {"collocates", "hits", "kwic", "context", "explain", "complete", "words"}
_LOOKUPS |= {"info", "documents", "overview", "schema", "measures", "codes"}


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
    def takes_many_words(self) -> bool:
        return self.name in ("collocates", "entry", "translate")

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
        Endpoint("entry", options.Drafting, ["word"], formats=(*TABLES, "markdown", "html")),
        Endpoint("senses", options.Senses, ["query"]),
        Endpoint("compare", options.Comparing, ["word"]),
        Endpoint("keywords", options.Keywords),
        Endpoint("terms", options.Terminology, formats=(*TABLES, "tbx")),
        Endpoint("translate", options.Translating, ["query"]),
        Endpoint("evaluate", options.Evaluating, ["gold"]),
        Endpoint("matrix", options.Matrices),
        Endpoint("similar", options.Similarity, ["word"]),
        Endpoint("vectors", options.Embedding),
        Endpoint("plot", options.Plotting, ["kind"], ["word"], PICTURES),
        Endpoint("measures", needs_corpus=False),
        Endpoint("sql", options.Top, ["query"]),
        Endpoint("complete", options.Completing, [], ["prefix"], is_command=False),
        Endpoint("documents", options.Browsing, is_command=False),
        Endpoint("codes", options.Asking, ["column"], is_command=False),
        Endpoint("overview", options.Asking, formats=["json"], is_command=False),
        Endpoint("schema", options.Asking, formats=["json"], is_command=False),
    )
}


@dataclasses.dataclass(frozen=True)
class Call:
    name: str
    arguments: list[Any]
    options: dict[str, Any]
    delivery: Delivery
    corpus: Path | None = None  # in a library, the file to ask
    reference: Path | None = None  # and the one to set against it
    is_one_of_many: bool = False  # then all cores are busy, and one thread wastes the least
    renamed: dict[str | None, str] = dataclasses.field(default_factory=dict)  # see `Turns`

    @property
    def counts_rows(self) -> bool:
        """Whether its `top` is a number of rows, and changes nothing else."""
        command = Command(self.name, None, self.arguments, self.options)
        return "top" in ENDPOINTS[self.name].fields and command.counts_rows


def is_text(given: object) -> bool:
    return isinstance(given, str) and not re.search("[\0\ud800-\udfff]", given)


def takes_many(field: Field) -> bool:
    kinds = (get_origin(kind) for kind in get_args(field.type))
    return any(kind is not None and isinstance([], kind) for kind in kinds)


def typed(field: Field, texts: list[str]) -> Any:
    """Text that is no number stays text, and the option's own check then refuses it."""
    kind, text = plain_type(field), texts[-1]
    if get_origin(kind) is list or (len(texts) > 1 and takes_many(field)):
        return texts
    if len(texts) > 1:
        raise UsageError(f"{flag(field.name)} is given more than once.")
    if field.name in NAMED:
        for name in text.split(",") if field.name == "stopwords" else [text]:
            if name not in NAMED[field.name]:
                known = ", ".join(NAMED[field.name])
                raise UsageError(
                    f"Here {flag(field.name)} cannot name a file. Choose from: {known}."
                )
    if field.name == "parser":  # spaCy would take a path too, and import any package
        models = ["none", *(f"spacy:{model}" for model in installed_models())]
        if text not in models:
            raise UsageError(
                f"Here {flag('parser')} takes only an installed model. Choose from: "
                f"{', '.join(models)}."
            )
    try:
        return _TRUTH[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        return text


def _corpora(
    endpoint: Endpoint, given: dict[str, list[str]], library: Library
) -> tuple[Path | None, Path | None]:
    """Take the names of a library's corpora out of the parameters, and give their files."""

    def file(parameter: str) -> Path:
        *others, name = given.pop(parameter, [None])
        if others:
            raise UsageError(f"{parameter} is given more than once.")
        return library.existing(name)

    corpus = file("corpus") if endpoint.needs_corpus or "corpus" in given else None
    return corpus, file("reference") if endpoint.takes_reference and "reference" in given else None


def parse(
    endpoint: Endpoint, parameters: Iterable[tuple[str, str]], library: Library | None = None
) -> Call:
    given: dict[str, list[str]] = {}
    for name, text in parameters:
        if not is_text(name + text):
            raise UsageError("A parameter holds a character that no text has.")
        given.setdefault(name.replace("-", "_"), []).append(text)
    if "corpus" in given and library is None:
        raise UsageError("This service has one corpus, so leave out corpus=.")
    corpus, reference = _corpora(endpoint, given, library) if library else (None, None)
    arguments: list[Any] = []
    for name in (*endpoint.arguments, *endpoint.optional):
        if texts := given.pop(name, None):
            is_list = name == "gold" or (endpoint.takes_many_words and len(texts) > 1)
            if len(texts) > 1 and not is_list:
                raise UsageError(f"{name} is given more than once.")
            arguments.append(texts if is_list else texts[0])
        elif name in endpoint.arguments:
            raise UsageError(f"`{endpoint.name}` needs the parameter {name}.")
    fields = endpoint.fields | DELIVERY
    if unexpected := given.keys() - fields.keys():
        name = min(unexpected)
        if name in {field.name for field in dataclasses.fields(endpoint.group)}:
            raise UsageError(
                f"{flag(name)} names a file or writes, so the service does not take it."
            )
        raise unknown("option", name, fields)
    values = {name: typed(fields[name], texts) for name, texts in given.items()}
    delivery = Delivery.parse({name: values.pop(name) for name in DELIVERY if name in values})
    if delivery.format not in (None, *endpoint.formats):
        raise unknown("format", delivery.format, endpoint.formats)
    if reference:
        values["reference"] = reference.name  # as the call's code has it
    chosen = endpoint.group.parse(values).given()
    return Call(endpoint.name, arguments, chosen, delivery, corpus, reference)
