"""Data sets for Evert's UCS toolkit."""

import re
import shutil
import tempfile
import unicodedata
from itertools import chain
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.errors import DataError, UsageError
from colldb.export import Listing
from colldb.export.cells import exact, is_number, lines, without_controls
from colldb.runtime.progress import counted, notice

_WORDS = {"word": "l1", "collocate": "l2"}
_COUNTS = {"f12": "f", "f1": "f1", "f2": "f2", "n": "N"}
_CORE = _WORDS | _COUNTS
# Names that UCS gives a type of its own: core and derived variables, and those with a prefix.
_TAKEN = re.compile(r"id|l[12]|f[12]?|N|[OE][12][12]|[RC][12]|l?e|[bm]|l[bm]|(am|r|[bnxf])\..*")
_BREAK = re.compile(r"[\t\r\n]")


def data_set(listing: Listing, stream: IO[bytes]) -> None:
    first = next(listing.batches)
    names = first.schema.names
    if missing := [name for name in _CORE if name not in names]:
        raise UsageError(
            f"A UCS data set holds pairs with their counts, and this result has no "
            f"{', '.join(missing)}. Write it as .tsv, or use `pairs` or `collocates`."
        )
    core = [names.index(name) for name in _CORE]
    others = [at for at in range(len(names)) if at not in core]
    header = ["id", *_CORE.values()]
    for at in others:
        header.append(_variable(first.schema.field(at), header))
    size = impossible = 0
    with tempfile.SpooledTemporaryFile(1 << 24) as rows:  # their number comes before them
        for batch in chain([first], listing.batches):
            words = [_words(batch.column(at), names[at]) for at in core[:2]]
            counts = [_counts(batch.column(at), names[at]) for at in core[2:]]
            ids = pa.array(np.arange(size + 1, size + len(batch) + 1))
            columns = [ids, *words, *counts, *(batch.column(at) for at in others)]
            cells = [part for column in columns for part in ("\t", _cells(column))]
            rows.write(lines([*cells[1:], "\n"]).encode())
            size += len(batch)
            f12, f1, f2, n = (column.to_numpy() for column in counts)
            impossible += int(((f12 > f1) | (f12 > f2) | (f1 + f2 - f12 > n)).sum())
        comments = ["Written by colldb.", *without_controls(listing.caption).splitlines()]
        top = [*(f"# {line}" for line in comments), f"##:: size = {size}", "\t".join(header), ""]
        stream.write("\n".join(top).encode())
        rows.seek(0)
        shutil.copyfileobj(rows, stream)
    if impossible:
        notice(
            f"The 2x2 table has a negative cell in {counted(impossible, 'row')}, so colldb will "
            "not read this data set back. The matrix and span conventions give no such rows."
        )


def _variable(field: pa.Field, taken: list[str]) -> str:
    """A user-defined variable's name, whose prefix gives its type. Scores do not go under `am.`,
    where they would pass for UCS's own, which have other scales."""
    plain = unicodedata.normalize("NFKD", field.name).encode("ascii", "ignore").decode()
    name = ".".join(re.findall(r"[A-Za-z0-9]+", plain)) or "column"
    if pa.types.is_boolean(field.type):
        name = f"b.{name}"
    elif pa.types.is_integer(field.type):
        name = f"n.{name}"
    elif is_number(field.type):
        name = f"x.{name}"
    elif name[0].isdigit() or _TAKEN.fullmatch(name):
        name = f"text.{name}"
    spellings = chain([name], (f"{name}.{number}" for number in range(2, len(taken) + 2)))
    return next(spelling for spelling in spellings if spelling not in taken)


def _words(column: pa.Array, name: str) -> pa.Array:
    def checked(word: str) -> str:
        if _BREAK.search(word):
            raise DataError(
                f"The {name} {word[:40]!r} holds a tab or a line break, which a UCS data set "
                "cannot. Write .csv or .parquet."
            )
        return without_controls(word)

    words = exact(column, checked, "")
    if pc.any(pc.equal(words, "")).as_py():
        raise DataError(f"A UCS data set needs a {name} in every row. Leave out those with none.")
    return words


def _counts(column: pa.Array, name: str) -> pa.Array:
    problem = f"A UCS data set needs a whole number as {name} in every row. Write .tsv."
    try:
        counts = column.cast(pa.int64())
    except pa.ArrowException as error:
        raise DataError(problem) from error
    if counts.null_count:
        raise DataError(problem)
    return counts


def _cells(column: pa.Array) -> pa.Array:
    if pa.types.is_boolean(column.type):
        column = column.cast(pa.int8())
    return exact(column, lambda text: _BREAK.sub(" ", without_controls(text)), "NA")
