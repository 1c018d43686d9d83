"""Values as text: exact, a column at a time, for files; rounded, one at a time, for reading."""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc
import regex

from colldb.export import HIGHLIGHT, Listing

Escape = Callable[[str], str]

_FINE_DIGITS = 4
# Control characters and those that reorder a line would let a word draw on the terminal.
_UNPRINTABLE = regex.compile(r"[\p{Cc}\u202a-\u202e\u2066-\u2069]")
_CONTROL = regex.compile(r"[^\P{Cc}\t\n\r]")
_HIGHLIGHTED = regex.compile(rf"{HIGHLIGHT}[^{HIGHLIGHT}]+{HIGHLIGHT}(?:[\s-]?(?R))?")
# Between two tokens that are written as one word: l' homme, dit -il, do n't. Not in goin' out.
_INSIDE_A_WORD = regex.compile(
    r"(?i)(?<=\pL['’])(?<!in['’]) (?=\pL)|(?<=\pL) (?=-\pL|['’]s\b|n['’]t\b)"
)


def without_controls(text: str) -> str:
    """Any text may be printed to a terminal, so ESC and its like are spelt out, as `\\x1b`. Tabs
    and line ends stay."""
    return text if text.isprintable() else _CONTROL.sub(_spelt_out, text)


def highlighted(text: str, opening: str, closing: str) -> str:
    """With these around each run of words that have `HIGHLIGHT`."""
    if HIGHLIGHT not in text:
        return text
    return _HIGHLIGHTED.sub(lambda run: opening + run[0].replace(HIGHLIGHT, "") + closing, text)


def _spelt_out(found: regex.Match[str]) -> str:
    return " " if found[0].isspace() else ascii(found[0])[1:-1]


def is_number(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)


def is_fraction(kind: pa.DataType) -> bool:
    return pa.types.is_floating(kind) or (pa.types.is_decimal(kind) and kind.scale > 0)


def _p_value(value: float, digits: int) -> str:
    least = 10.0**-digits
    return f"<{least:.{digits}f}" if value < least else f"{value:.{digits}f}"


def _written(listing: Listing, name: str, column: pa.Array, escape: Escape) -> pa.Array:
    """Rounded numbers keep their zeros, so that the points line up."""
    digits = listing.digits_of(name)
    if digits is None or not is_fraction(column.type):
        return exact(column, escape, listing.missing, listing.spells_non_finite)

    def text(value: float | None) -> str:
        if value is None or not math.isfinite(value):
            return listing.missing
        if name in listing.p_values:
            return escape(_p_value(value, digits))
        return f"{value:.{digits}f}"

    return pa.array(map(text, column.to_pylist()), pa.string())


def exact(column: pa.Array, escape: Escape, null: str, spells_non_finite: bool = False) -> pa.Array:
    """Numbers at full precision, and all else as escaped text."""
    if pa.types.is_floating(column.type):
        text = pc.if_else(pc.is_finite(column), column, None).cast(pa.string())
        text = pc.replace_substring_regex(text, r"^(-?\d+)$", r"\1.0")
        if spells_non_finite:
            odd = pc.if_else(pc.is_finite(column), None, column).to_pylist()
            names = [None if value is None else escape(str(value)) for value in odd]
            text = pc.coalesce(text, pa.array(names, pa.string()))
    elif is_number(column.type) or pa.types.is_boolean(column.type):
        text = column.cast(pa.string())
    else:
        if not pa.types.is_string(column.type):
            values = [None if value is None else str(value) for value in column.to_pylist()]
            column = pa.array(values, pa.string())
        coded = column.dictionary_encode()
        escaped = pa.array(map(escape, coded.dictionary.to_pylist()), pa.string())
        text = escaped.take(coded.indices)
    return text.fill_null(null)


def lines(parts: Sequence[pa.Array | str]) -> str:
    """For each row, its value in each of the parts, one after another."""
    return "".join(pc.binary_join_element_wise(*parts, "").to_pylist())


def delimited(
    listing: Listing,
    header: Callable[[pa.Schema], str],
    escape: Escape,
    frame: tuple[str, str, str],
) -> Iterator[str]:
    """A header, then each row within a frame: what comes before, between and after its cells."""
    before, between, after = frame
    for number, batch in enumerate(listing.batches):
        if number == 0:
            yield header(batch.schema)
        named = zip(batch.schema.names, batch.columns, strict=True)
        texts = (_written(listing, name, column, escape) for name, column in named)
        cells = [part for text in texts for part in (between, text)]
        yield lines([before, *cells[1:], after])


def readable(value: object, digits: int | None = None) -> str:
    if value is None:
        return "-"
    if isinstance(value, float):
        if digits is not None:
            return f"{value + 0.0:,.{digits}f}"
        if value and math.isfinite(value) and abs(value) < 0.01:
            return f"{value:.4f}" if abs(value) >= 0.001 else f"{value:.1e}"
        return f"{value + 0.0:,.2f}"
    if isinstance(value, int | Decimal) and not isinstance(value, bool):
        return f"{value:,}"
    return _UNPRINTABLE.sub(_spelt_out, str(value))


def readable_column(listing: Listing, name: str, values: list[object]) -> list[str]:
    """Whole numbers that name things, such as years, get no commas. An n-gram is spaced as it
    is written."""
    if regex.search(r"(?i)^(bin|decade|position|id)$|year|_id$", name):
        values = [str(value) if isinstance(value, int) else value for value in values]
    if name == "ngram":
        values = [_INSIDE_A_WORD.sub("", v) if isinstance(v, str) else v for v in values]
    digits = listing.digits_of(name)
    if digits is None and (name in listing.p_values or "precision" in name):
        digits = _FINE_DIGITS
    if digits is not None and name in listing.p_values:
        values = [_p_value(v, digits) if isinstance(v, float) else v for v in values]
    return [readable(value, digits) for value in values]
