"""A call of the Python API, spelt as a command line."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from colldb import urls
from colldb.options import PATH_TYPES, File
from colldb.wording import dashed

NOT_COMMANDS = ("codes", "complete", "documents", "overview", "schema")
_TOP_MEANS_MORE = ("sketch", "entry", "senses", "merge", "plot")
_WITHOUT_TOP = (
    "info",
    "context",
    "explain",
    "evaluate",
    "matrix",
    "measures",
    "overview",
    "schema",
)
# What stands for a value that only Python can give, such as texts, a list or a data frame.
_STAND_INS = {
    "source": "SOURCE",
    "reference": "REFERENCE",
    "gold": "GOLD.txt",
    "stopwords": "STOPWORDS.txt",
    "expressions": "EXPRESSIONS.txt",
    "metadata": "METADATA.csv",
}
_FILES = (*_STAND_INS, "grammar", "rows_file", "columns_file", "output", "plot")
_IN_SQL = ("input_query", "subcorpus", "a", "b")
_QUOTED = re.compile(r"""('(?:[^']|'')*'|"[^"]*"|--.*)""")
_READS_A_FILE = re.compile(r"(?i)\b(?:attach|(?:read_\w+|\w+_scan|glob)\s*\([\s\[]*)$")
_BEFORE_A_TABLE = re.compile(r"(?i)\b(?:from|join|to)$")
_COMPARES = re.compile(r"(?i)(?:[=<>]|like|distinct\s+from|\bin\s*[(\[])$")
_DATA_FILE = re.compile(r"\.[A-Za-z]\w*$")
_ABSOLUTE = re.compile(r"[/~\\]|[A-Za-z]:[/\\]")


def file_name(given: File) -> str:
    """A file or folder without the folders above it; a database's URL without its password."""
    text = os.fspath(given)
    if urls.is_url(text):
        return urls.for_a_command(text)
    return os.path.basename(os.path.abspath(text)) if text else ""  # noqa: PTH100, PTH119 (links stay)


def public_sql(text: str) -> str:
    """A query or a condition without its passwords, and without the folders of its files. A value
    such as 'n/a' or 'novels/emma.txt' is no file, or the query would give other rows."""
    parts, before = _QUOTED.split(text), ""
    for at in range(1, len(parts), 2):
        if parts[at - 1].strip() != ",":  # what stands before a list holds for all its items
            before = parts[at - 1].rstrip()[-60:]
        quote, path = parts[at][0], parts[at][1:-1]
        if quote != "-" and _is_a_file(path, before):
            parts[at] = quote + re.split(r"[/\\](?=.)", path)[-1] + quote
    return urls.without_passwords("".join(parts))


def _is_a_file(quoted: str, before: str) -> bool:
    """By the SQL alone. To look at the disk would tell a service's clients what is there."""
    if urls.is_url(quoted) or _COMPARES.search(before):
        return False
    is_placed = _ABSOLUTE.match(quoted) or _BEFORE_A_TABLE.search(before)
    return bool(_READS_A_FILE.search(before) or (is_placed and _DATA_FILE.search(quoted)))


@dataclass(frozen=True)
class Command:
    name: str
    source: Any  # a path, or whatever `colldb.open` took
    arguments: Sequence[Any] = ()
    options: Mapping[str, Any] = field(default_factory=dict)  # those that are not the default

    def with_options(self, **more: Any) -> Self:
        return replace(self, options={**self.options, **more})

    @property
    def counts_rows(self) -> bool:
        """Whether its `top` is a number of rows, and changes nothing else."""
        has_many_words = self.arguments and not isinstance(self.arguments[0], str)
        means_more = has_many_words or self.options.keys() & {"across", "stability"}
        return not (means_more or self.name in (*_TOP_MEANS_MORE, *_WITHOUT_TOP))

    @property
    def _values(self) -> dict[str, Any]:
        own = {} if self.name == "measures" else {"source": self.source}
        if self.name == "evaluate" and self.arguments:
            own["gold"] = self.arguments[0]
        return {**own, **self.options}

    @property
    def stand_ins(self) -> list[str]:
        """The words of its line that name no real file."""
        return [
            _STAND_INS[name] for name, given in self._values.items() if _lacks_name(name, given)
        ]

    def line(self, *, has_folders: bool = False) -> str:
        values = {
            name: _STAND_INS[name] if _lacks_name(name, given) else given
            for name, given in self._values.items()
        }
        words = [
            str(word)
            for given in ([values.pop("gold")] if "gold" in values else self.arguments)
            for word in ([given] if isinstance(given, PATH_TYPES) else given)
        ]
        if not has_folders:
            values = {name: _without_folders(name, given) for name, given in values.items()}
            if self.name in ("evaluate", "sql"):
                words = [*map(file_name if self.name == "evaluate" else public_sql, words)]
        if "source" in values:
            words.insert(1 if self.name == "plot" else 0, str(values.pop("source")))
        flags = [part for name, given in values.items() for part in _flags(name, given)]
        is_like_a_flag = any(word.startswith("-") and word != "-" for word in words)
        parts = [*flags, "--", *words] if is_like_a_flag else [*words, *flags]
        return shlex.join(["colldb", self.name, *parts])


def _lacks_name(option: str, given: object) -> bool:
    return option in _STAND_INS and not isinstance(given, PATH_TYPES)


def _without_folders(option: str, given: Any) -> Any:
    if option in ("tagger", "parser") and given.startswith("spacy:"):
        return f"spacy:{file_name(given.removeprefix('spacy:'))}"
    if option in _IN_SQL:
        return public_sql(given)
    return file_name(given) if option in _FILES else given


def _flags(option: str, given: Any) -> list[str]:
    flag = "-o" if option == "output" else dashed(option)
    if given is True:
        return [flag]
    if isinstance(given, Mapping):
        given = [f"{name}={value}" for name, value in given.items()]
    if isinstance(given, set | frozenset):
        given = sorted(given)
    if isinstance(given, str) or not isinstance(given, Sequence):
        return [flag, str(given)]
    if option == "min":
        return [part for one in given for part in (flag, str(one))]
    if option in ("rows", "columns"):  # a word may hold a comma, as 1,000 does
        given = [re.sub(r"(\\.)|,", lambda m: m[1] or r"\,", str(item)) for item in given]
    return [flag, ",".join(map(str, given))]
