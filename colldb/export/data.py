"""Text formats that programs read: CSV, TSV, JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal

import pyarrow as pa

from colldb.export import Listing
from colldb.export.cells import delimited, exact, lines, without_controls

# A spreadsheet takes the quotes off a cell of a TSV before it looks for a formula.
_FORMULA = re.compile(r'[\s"]*[-=+@]| *[\t\r]')
_RAW_CONTROL = re.compile("[\x7f-\x9f]")  # those that `json` does not escape


def _as_text(text: str) -> str:
    """So that a spreadsheet takes it for text, and not for a formula."""
    return "'" + text if _FORMULA.match(text) else text


def _csv_cell(text: str) -> str:
    text = _as_text(without_controls(text))
    if any(special in text for special in ',;"\r\n\t'):
        return '"' + text.replace('"', '""') + '"'
    return text


def _tsv_cell(text: str) -> str:
    # TSV has no quoting. No word holds these, though metadata or a query's own text may.
    return _as_text(without_controls(text).replace("\t", " ").replace("\r", " ").replace("\n", " "))


def csv(listing: Listing) -> Iterator[str]:
    def header(schema: pa.Schema) -> str:
        return ",".join(map(_csv_cell, schema.names)) + "\n"

    return delimited(listing, header, _csv_cell, ("", ",", "\n"))


def tsv(listing: Listing) -> Iterator[str]:
    def header(schema: pa.Schema) -> str:
        return "\t".join(map(_tsv_cell, schema.names)) + "\n"

    return delimited(listing, header, _tsv_cell, ("", "\t", "\n"))


def _json_value(value: object) -> str:
    text = json.dumps(
        value, ensure_ascii=False, default=lambda v: float(v) if isinstance(v, Decimal) else str(v)
    )
    return _RAW_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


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
