"""Terms as TBX-Basic of 2008. OmegaT and Translate Toolkit do not read that of 2019."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import pyarrow as pa

from colldb.errors import UsageError
from colldb.export import Listing

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FIGURES = ("freq", "docs", "score")
_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<martif type="TBX-Basic" xml:lang={lang}>
  <martifHeader>
    <fileDesc>
      <sourceDesc>
{source}      </sourceDesc>
    </fileDesc>
    <encodingDesc>
      <p type="XCSURI">TBXBasicXCSV02.xcs</p>
    </encodingDesc>
  </martifHeader>
  <text>
    <body>
"""
_ENTRY = """      <termEntry id="c{number}">
{sections}      </termEntry>
"""
_SECTION = """        <langSet xml:lang={lang}>
          <tig>
{lines}          </tig>
        </langSet>
"""
_FOOT = """    </body>
  </text>
</martif>
"""


def _text(value: object) -> str:
    return escape(_NOT_IN_XML.sub(" ", str(value)))


def _section(lang: str, term: str, example: str | None, note: str = "") -> str:
    lines = [f"<term>{_text(term)}</term>"]
    if example:
        lines.append(f'<descrip type="context">{_text(example)}</descrip>')
    if note:
        lines.append(f"<note>{_text(note)}</note>")
    return _SECTION.format(lang=lang, lines="".join(f"            {line}\n" for line in lines))


def _sections(row: dict[str, Any], lang: str, to: str) -> Iterator[str]:
    figures = ", ".join(f"{name} {row[name]}" for name in _FIGURES if name in row)
    yield _section(lang, row.get("spelling") or row["term"], row.get("example"), figures)
    if translation := row.get("translation_spelling") or row.get("translation"):
        yield _section(to, translation, row.get("aligned"))


def _code(schema: pa.Schema, key: bytes) -> str:
    """As XML wants it, where gettext has pt_BR and sr@latin."""
    return quoteattr(re.sub("[_@]", "-", (schema.metadata or {}).get(key, b"und").decode()))


def termbase(listing: Listing) -> Iterator[str]:
    """An entry a row. The languages are `lang` and `to` in the metadata of the rows' schema."""
    first = next(listing.batches)
    if "term" not in first.schema.names:
        raise UsageError("The tbx format is for the command `terms`, and needs its column term.")
    lang, to = _code(first.schema, b"lang"), _code(first.schema, b"to")
    rows = (row for batch in chain([first], listing.batches) for row in batch.to_pylist())
    if (top := next(rows, None)) is None:
        raise UsageError("There are no terms, and a TBX file must have one. As a table, see why.")
    about = [f"Terms found by colldb. {listing.caption}"]
    about += listing.stamp.lines if listing.stamp else []
    yield _HEAD.format(lang=lang, source="".join(f"        <p>{_text(p)}</p>\n" for p in about))
    for number, row in enumerate(chain([top], rows), 1):
        yield _ENTRY.format(number=number, sections="".join(_sections(row, lang, to)))
    yield _FOOT
