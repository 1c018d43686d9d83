"""From a request's parameters to a call of the Python API, and back to a command line."""

import dataclasses
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args, get_origin

from colldb.errors import UsageError, unknown
from colldb.options import flag
from colldb.options.declaration import plain_type
from colldb.web.endpoints import ENDPOINTS, NAMED, Delivery, Endpoint, Field
from colldb.web.library import Library

_TRUTH = {"true": True, "1": True, "": True, "false": False, "0": False}
_DELIVERY = {field.name: field for field in dataclasses.fields(Delivery)}


@dataclass(frozen=True)
class Call:
    name: str
    arguments: list[Any]
    options: dict[str, Any]
    delivery: Delivery
    corpus: Path | None = None  # in a library, the file to ask
    reference: Path | None = None  # and the one to set against it
    is_one_of_many: bool = False  # then all cores are busy, and one thread wastes the least

    @property
    def has_many_words(self) -> bool:
        return self.name == "collocates" and isinstance(self.arguments[0], list)

    @property
    def counts_rows(self) -> bool:
        """Whether its `top` is a number of rows, and changes nothing else."""
        means_more = self.name == "sketch" or self.options.keys() & {"across", "stability"}
        return "top" in ENDPOINTS[self.name].fields and not (means_more or self.has_many_words)

    def as_command(self, source: str) -> str:
        arguments: list[Any] = ["GOLD.txt"] if self.name == "evaluate" else self.arguments
        if self.has_many_words:
            arguments = arguments[0]
        named = (
            [*arguments[:1], source, *arguments[1:]]
            if self.name == "plot"
            else [source, *arguments]
        )
        flags = []
        for name, given in self.options.items():
            if isinstance(given, list) and name != "min":
                given = "STOPWORDS.txt" if name == "stopwords" else ",".join(given)
            for one in given if isinstance(given, list) else [given]:
                flags += [flag(name)] if one is True else [flag(name), str(one)]
        if self.name == "measures":
            named = []
        words = (
            [*flags, "--", *named] if any(a.startswith("-") for a in named) else [*named, *flags]
        )
        return shlex.join(["colldb", self.name, *words])

    def as_python(self, source: str, rows: slice | None = None) -> str:
        given = [*map(repr, self.arguments), *(f"{k}={v!r}" for k, v in self.options.items())]
        opening = f"import colldb\n\nwith colldb.open({source!r}) as corpus:\n"
        asked = f"corpus.{self.name}({', '.join(given)})"
        if rows is None:
            return f"{opening}    print({asked})"
        return f"{opening}    for row in {asked}[{rows.start}:{rows.stop}]:\n        print(row)"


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
        if re.search("[\0\ud800-\udfff]", name + text):
            raise UsageError("A parameter holds a character that no text has.")
        given.setdefault(name.replace("-", "_"), []).append(text)
    if "corpus" in given and library is None:
        raise UsageError("This service has one corpus, so leave out corpus=.")
    corpus, reference = _corpora(endpoint, given, library) if library else (None, None)
    arguments: list[Any] = []
    for name in (*endpoint.arguments, *endpoint.optional):
        if texts := given.pop(name, None):
            is_list = name == "gold" or (endpoint.name == "collocates" and len(texts) > 1)
            if len(texts) > 1 and not is_list:
                raise UsageError(f"{name} is given more than once.")
            arguments.append(texts if is_list else texts[0])
        elif name in endpoint.arguments:
            raise UsageError(f"`{endpoint.name}` needs the parameter {name}.")
    fields = endpoint.fields | _DELIVERY
    if unexpected := given.keys() - fields.keys():
        name = min(unexpected)
        if name in {field.name for field in dataclasses.fields(endpoint.group)}:
            raise UsageError(
                f"{flag(name)} names a file or writes, so the service does not take it."
            )
        raise unknown("option", name, fields)
    values = {name: typed(fields[name], texts) for name, texts in given.items()}
    delivery = Delivery.parse({name: values.pop(name) for name in _DELIVERY if name in values})
    if delivery.format not in (None, *endpoint.formats):
        raise unknown("format", delivery.format, endpoint.formats)
    if reference:
        values["reference"] = reference.name  # as the call's code has it
    options = endpoint.group.parse(values).given()
    return Call(endpoint.name, arguments, options, delivery, corpus, reference)
