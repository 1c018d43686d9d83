"""Text formats that programs read: CSV, TSV, JSON and JSON Lines."""

import json
from collections.abc import Iterator
from decimal import Decimal

import pyarrow as pa

from colldb.export import Listing
from colldb.export.cells import delimited, exact, lines


def _csv_cell(text: str) -> str:
    if text.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r")):
        text = "'" + text  # so that a spreadsheet takes it for text, and not for a formula
    if any(special in text for special in ',;"\r\n\t'):
        return '"' + text.replace('"', '""') + '"'
    return text


def _tsv_cell(text: str) -> str:
    # TSV has no quoting. No word holds these, though metadata or a query's own text may.
    return text.replace("\t", " ").replace("\r", " ").replace("\n", " ")


def csv(listing: Listing) -> Iterator[str]:
    def header(schema: pa.Schema) -> str:
        return ",".join(map(_csv_cell, schema.names)) + "\n"

    return delimited(listing, header, _csv_cell, ("", ",", "\n"))


def tsv(listing: Listing) -> Iterator[str]:
    def header(schema: pa.Schema) -> str:
        return "\t".join(map(_tsv_cell, schema.names)) + "\n"

    return delimited(listing, header, _tsv_cell, ("", "\t", "\n"))


def _json_value(value: object) -> str:
    return json.dumps(
        value, ensure_ascii=False, default=lambda v: float(v) if isinstance(v, Decimal) else str(v)
    )


def _json_nested(value: object, spells_non_finite: bool) -> str:
    text = _json_value(value)
    if "NaN" in text or "Infinity" in text:  # which JSON does not have
        names = {"Infinity": "inf", "-Infinity": "-inf", "NaN": "nan"} if spells_non_finite else {}
        return _json_value(json.loads(text, parse_constant=names.get))
    return text


def _json_column(column: pa.Array, spells_non_finite: bool) -> pa.Array:
    if pa.types.is_nested(column.type):
        texts = (_json_nested(value, spells_non_finite) for value in column.to_pylist())
        return pa.array(texts, pa.string())
    return exact(column, _json_value, "null", spells_non_finite)


def _objects(listing: Listing, batch: pa.RecordBatch, before: str, after: str) -> str:
    parts: list[pa.Array | str] = []
    for name, column in zip(batch.schema.names, batch.columns, strict=True):
        key = f"{', ' if parts else before + '{'}{_json_value(name)}: "
        parts += [key, _json_column(column, listing.spells_non_finite)]
    return lines([*parts, "}" + after])


def json_lines(listing: Listing) -> Iterator[str]:
    for batch in listing.batches:
        yield _objects(listing, batch, "", "\n")


def json_array(listing: Listing) -> Iterator[str]:
    opening = "["
    for batch in listing.batches:
        if len(batch):
            yield opening + _objects(listing, batch, ",\n", "")[1:]
            opening = ","
    yield "[]\n" if opening == "[" else "\n]\n"
