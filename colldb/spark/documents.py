"""Finds the documents for the cluster to read. The driver sees their names, and no text."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from colldb.errors import DataError, UsageError, flag, require
from colldb.options import Distributing
from colldb.readers.files import TRIED_FORMATS, format_by_extension, suffix_of
from colldb.readers.finding import NEVER_TEXT, is_clutter
from colldb.readers.grids import key
from colldb.runtime.progress import counted, notice, some
from colldb.spark.executor import shown
from colldb.spark.folders import GLOB, Place, escaped
from colldb.spark.statements import querying

# By default, Spark would pass over names that start with an underscore too.
_LISTING = {"recursiveFileLookup": "true", "ignoredPathSegmentRegex": r"^\."}
_SCHEME = "^[^/]*/+"


@dataclass(frozen=True)
class Documents:
    frame: Any  # one row a document: `file`, and `content` as bytes
    count: int
    format: str


def missing(given: object) -> UsageError:
    return UsageError(f"There is no file or folder named {given}. Check {flag('input')}.")


def find(session: Any, options: Distributing) -> Documents:
    given = str(options.input)
    top, pattern = _split(session, given)
    # Read as bytes, since Spark's reader of text replaces those that are not valid.
    reader = session.read.format("binaryFile").options(**_LISTING)
    files = reader.load(pattern)
    names = {
        uri: PurePosixPath(unquote(urlsplit(uri).path)).relative_to(top)
        for uri in sorted(files.inputFiles())
    }
    kind, chosen = _chosen(names, options)
    if kind == "parquet":
        return _rows(session, chosen, options)
    if options.text_column is not None:
        raise UsageError(f"{flag('text_column')} is for Parquet, and {given} holds text files.")
    functions = require("pyspark.sql.functions", "spark")
    file = functions.col("_metadata.file_path")
    if others := names.keys() - set(chosen):
        # The two name a file alike, but for the slashes after the scheme.
        paths = [uri.partition("/")[2].lstrip("/") for uri in others]
        files = files.where(~functions.regexp_replace(file, _SCHEME, "").isin(paths))
    return Documents(files.select(file.alias("file"), "content"), len(chosen), kind)


def _split(session: Any, given: str) -> tuple[PurePosixPath, str]:
    """The path that all of the input lies under, and the input as a glob."""
    if (place := Place(session, given)).exists():
        return PurePosixPath(place.path), escaped(str(place))
    if wild := GLOB.search(given):
        cut = given.rfind("/", 0, wild.start()) + 1
        folder = Place(session, given[:cut] or ".")
        pattern = f"{escaped(str(folder)).rstrip('/')}/{given[cut:]}"
        if Place(session, pattern).matches():
            return PurePosixPath(folder.path), pattern
    raise missing(given)


def _chosen(names: dict[str, PurePosixPath], options: Distributing) -> tuple[str, list[str]]:
    """The format, and the files of it. A name is a path within the input, empty for that itself."""
    given, wanted = options.input, options.input_format
    kinds: dict[str, str | None] = {}
    for uri, name in names.items():
        if not any(map(is_clutter, name.parts)):
            kinds[uri] = format_by_extension(shown(uri))
            if suffix_of(shown(uri)) in NEVER_TEXT:
                continue
            if wanted and (kinds[uri] in (None, *TRIED_FORMATS) or not name.parts):
                kinds[uri] = wanted
            elif not name.parts:
                kinds[uri] = kinds[uri] or "text"
    if wanted != "text" and "parquet" in kinds.values():
        # What Spark and its like write beside a table: _SUCCESS, _temporary/, _delta_log/.
        for uri in list(kinds):
            *folders, last = names[uri].parts or [""]
            is_marker = last.startswith("_") and not suffix_of(last)
            if is_marker or any(part.startswith("_") and "=" not in part for part in folders):
                del kinds[uri]
    found = {"text", "parquet"} & set(kinds.values())
    if wanted is None and len(found) > 1 and options.text_column is None:
        raise UsageError(
            f"{given} holds both text and Parquet. Choose one with {flag('input_format')}."
        )
    kind = wanted or min(found, default="text")
    chosen = [uri for uri in kinds if kinds[uri] == kind]
    if not chosen:
        raise DataError(
            f"{given} holds no {wanted or 'text or Parquet'} file, and Spark reads no other kind. "
            f"For an unusual extension, name the format with {flag('input_format')}."
        )
    if skipped := [str(names[uri]) for uri in kinds if kinds[uri] != kind]:
        notice(
            f"Skipped {counted(len(skipped), 'file')} of other kinds in {given}: {some(skipped)}"
        )
    return kind, chosen


def _rows(session: Any, files: list[str], options: Distributing) -> Documents:
    if options.encoding != Distributing.encoding:
        raise UsageError(f"{flag('encoding')} is for text files. Text in Parquet is always UTF-8.")
    wanted = options.text_column or "text"
    table = session.read.options(**_LISTING).parquet(*(escaped(unquote(uri)) for uri in files))
    types = dict(table.dtypes)
    name = next((name for name in types if key(name) == key(wanted)), None)
    if name is None or types[name] not in ("string", "binary"):
        columns = ", ".join(f"{column} ({kind})" for column, kind in types.items())
        raise DataError(
            f"{options.input} has the columns: {columns}. None is a column of strings called "
            f"{wanted}: name the one with the text by {flag('text_column')}."
        )
    text = table["`" + name.replace("`", "``") + "`"]
    frame = table.select(
        table.metadataColumn("_metadata")["file_path"].alias("file"),
        text.cast("binary").alias("content"),
    )
    with querying(session, frame) as query:
        sizes = query("rows").collect()
    if lacking := [shown(size.file) for size in sizes if size.missing]:
        rows = counted(sum(size.missing for size in sizes), "row")
        notice(f"{rows} with no {name}, kept as empty documents, in {some(lacking)}")
    return Documents(frame, sum(size.documents for size in sizes), "parquet")
