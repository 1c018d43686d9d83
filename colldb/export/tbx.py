"""Terms as TBX-Basic of 2008. OmegaT and Translate Toolkit do not read that of 2019."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from colldb.errors import UsageError
from colldb.export import Listing

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FIGURES = ("freq", "docs", "score")
_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<martif type="TBX-Basic" xml:lang={lang}>
  <martifHeader>
    <fileDesc>
      <sourceDesc>
        <p>{source}</p>
      </sourceDesc>
    </fileDesc>
    <encodingDesc>
      <p type="XCSURI">TBXBasicXCSV02.xcs</p>
    </encodingDesc>
  </martifHeader>
  <text>
    <body>
"""
_ENTRY = """      <termEntry id="c{number}">
        <langSet xml:lang={lang}>
          <tig>
{lines}          </tig>
        </langSet>
      </termEntry>
"""
_FOOT = """    </body>
  </text>
</martif>
"""


def _text(value: object) -> str:
    return escape(_NOT_IN_XML.sub(" ", str(value)))


def _lines(row: dict[str, Any]) -> Iterator[str]:
    yield f"<term>{_text(row.get('spelling') or row['term'])}</term>"
    if row.get("example"):
        yield f'<descrip type="context">{_text(row["example"])}</descrip>'
    if figures := ", ".join(f"{name} {row[name]}" for name in _FIGURES if name in row):
        yield f"<note>{_text(figures)}</note>"


def termbase(listing: Listing) -> Iterator[str]:
    """An entry a row. The language is `lang` in the metadata of the rows' schema."""
    first = next(listing.batches)
    if "term" not in first.schema.names:
        raise UsageError("The tbx format is for the command `terms`, and needs its column term.")
    lang = quoteattr((first.schema.metadata or {}).get(b"lang", b"und").decode())
    rows = (row for batch in chain([first], listing.batches) for row in batch.to_pylist())
    if (top := next(rows, None)) is None:
        raise UsageError("There are no terms, and a TBX file must have one. As a table, see why.")
    yield _HEAD.format(lang=lang, source=_text(f"Terms found by colldb. {listing.caption}"))
    for number, row in enumerate(chain([top], rows), 1):
        lines = "".join(f"            {line}\n" for line in _lines(row))
        yield _ENTRY.format(number=number, lang=lang, lines=lines)
    yield _FOOT
