"""`context`: the text around one place in a document, its turns and paragraphs, or its tokens."""

from colldb.errors import UsageError, flag
from colldb.options import Passage, Scope
from colldb.query import regions
from colldb.query.columns import region_columns, type_of
from colldb.query.layers import check_has_text, has_annotation
from colldb.query.regions import Column
from colldb.reports import paragraphs
from colldb.reports.lines import LINE_COLUMNS, shown_metadata, shown_names, with_text
from colldb.reports.planning import view_of
from colldb.results import Result
from colldb.runtime.progress import counted
from colldb.store import attributes
from colldb.store.database import Database
from colldb.store.expressions import Expression, column, quoted, sql, text_literal
from colldb.store.queries import Query, select, table
from colldb.store.steps import Steps, macro, rows_of, value

# `origin` is the address before a document's first token.
_DOCUMENT = """
SELECT document_id, tokens, min(block_id)::BIGINT * _internal.block_size() AS origin
FROM catalogue LEFT JOIN blocks USING (document_id)
WHERE document = $document
GROUP BY ALL
"""
_HELD_IN = {"lemma": "lemmas", "pos": "tags", "deprel": "relations", "head": "heads"}


def context(database: Database, document: str, options: Passage) -> Result:
    document_id, tokens, origin = _found(database, document)
    first, last = options.position, options.position + options.length - 1
    if last > tokens:
        raise UsageError(f"{document!r} has {counted(tokens, 'token')}, and so no token {last:,}.")
    low, high = max(1, first - options.width), min(tokens, last + options.width)
    if options.annotation and options.paragraphs:
        raise UsageError(f"Give {flag('annotation')} or {flag('paragraphs')}, and not both.")
    if options.paragraphs:
        parts = paragraphs.parts_of(database, document_id, tokens, low, high)
        rows = paragraphs.with_their_text(parts, document_id, origin, options)
    elif options.annotation:
        rows = _annotation(database, origin + low, origin + high)
    else:
        rows = _text(database, document_id, origin + first, origin + last, options.width)
    caption = f"{document}: tokens {low:,} to {high:,} of {tokens:,}"
    return Result(database, rows, caption=caption, as_records=not options.annotation)


def _found(database: Database, document: str) -> tuple[int, int, int]:
    if not isinstance(document, str):
        raise UsageError(f"DOCUMENT takes a document's name, not {document!r}.")
    check_has_text(database)
    if not (found := database.rows(_DOCUMENT, document=document.encode(errors="replace").decode())):
        raise UsageError(
            f"There is no document named {document!r}. Give the name as `kwic` does, in its column "
            "document."
        )
    return found[0]


def _text(database: Database, document_id: int, opening: int, closing: int, width: int) -> Query:
    steps = Steps()
    span = {"line": 1, "document_id": document_id, "opening": opening, "closing": closing}
    numbers = (sql(f"{number}::BIGINT").label(name) for name, number in span.items())
    spans = select(*numbers, sql("[]::BIGINT[]").label("near"))
    _, text = with_text(steps, view_of(database, steps, Scope()), spans, width)
    names = shown_names(database, "all")
    shown = shown_metadata(database, names, LINE_COLUMNS)
    of_turns = {str(each): each for each in region_columns(database, names)}
    facts = (
        _attribute_at(database, of_turns[name], opening).label(name)
        if name in of_turns
        else sql(f"d.{held} AS {quoted(name)}")
        for name, held in shown.items()
    )
    joined = text.alias("t").join(
        table("typed_metadata").alias("d"), sql("d.document_id") == value(document_id)
    )
    columns = [sql("d.document"), *(sql(f"t.{name}") for name in LINE_COLUMNS), sql("d.tokens")]
    return steps.finish(rows_of(joined, *columns, *facts))


def _attribute_at(database: Database, of: Column, address: int) -> Expression:
    extents = regions.extents(database, regions.WORDS, of)
    codes = extents.codes[(extents.first <= address) & (address <= extents.last)]
    innermost = regions.typed_values(database, regions.WORDS, of).take(codes[codes >= 0][-1:])
    found = text_literal(str(innermost[0].as_py())) if innermost.drop_null() else "NULL"
    return sql(f"{found}::{type_of(database, str(of))}")


def _annotation(database: Database, low: int, high: int) -> Query:
    """Those columns of the view `tokens` that this corpus has values for."""
    held = [name for name, where in _HELD_IN.items() if has_annotation(database, where)]
    stored = (
        sql(f"stored[{text_literal(name)}] AS {quoted(name)}")
        for name in attributes.stored(database.settings())
    )
    tokens = macro("annotated_tokens", low, high)
    rows = rows_of(tokens, "position", "sentence", "form", *held, *stored)
    return rows.order_by(column("position"))
