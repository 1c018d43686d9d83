"""What an interface needs to know to offer its choices: words, metadata, and SQL names."""

from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.counting.scoring import limited
from colldb.counting.stored import imports
from colldb.options import Browsing, Completing
from colldb.query import regions
from colldb.query.annotations import in_use
from colldb.query.columns import metadata_columns, type_of
from colldb.query.grammar import LINK, grammar_of
from colldb.query.layers import has_annotation, token_attributes, word_layers
from colldb.query.listing import ListedSpans
from colldb.query.regions import SPEAKER, TURN, Column, Extents
from colldb.query.spans import Spans
from colldb.query.vocabulary import is_normal
from colldb.reports.planning import view_of
from colldb.results import Result
from colldb.store import codes, definitions, languages, metadata, subcorpora
from colldb.store.database import Database
from colldb.store.expressions import column, func, sql
from colldb.store.queries import table
from colldb.store.steps import Steps, rows_of, value
from colldb.text.language import Language
from colldb.text.stopwords import likely_language
from colldb.text.stream import Numbers

_KINDS = {"BIGINT": "number", "DOUBLE": "number", "DATE": "date", "TIMESTAMP": "date"}
_SPELT = """
SELECT _internal.spellings_of($written, $layer, lang, rules)[-1] FROM _internal.corpus_language()
"""
_MOST_VALUES = 60
_MOST_SPEAKERS = 2000
_COMMONEST = 50
_VIEWS = (
    *("words", "documents", "tokens", "bigrams", "associations", "cooccurrences", "marginals"),
    *("term_documents", "units", "word_vectors", "stop_lists", "regions"),
)
_TABLE_MACROS = ("pairs", "collocates", "kwic", "ngrams", "terminology")


def complete(database: Database, prefix: str, options: Completing) -> Result:
    steps = Steps()
    if names := imports(database, unless_text=True):
        margins = rows_of(table("stored_margins"), "term_id", sql("max(f1) AS freq"))
        margins = margins.where(column("counts").in_(names)).group_by(column("term_id"))
        frequencies, layer = steps.add("frequencies", margins), "form"
    else:
        view = view_of(database, steps, options)
        frequencies, layer = view.frequencies(steps), view.base
    if not is_normal(prefix):
        prefix = database.value(_SPELT, written=prefix, layer=layer)
    named = table("terms").join(frequencies.alias("f"), sql("f.term_id = terms.term_id"))
    found = rows_of(named, sql("term AS word"), "freq")
    found = found.where(sql("freq > 0"), func.starts_with(column("term"), value(prefix)))
    query = limited(found.order_by(column("freq").desc(), column("word")), options.top)
    return Result(database, steps.finish(query))


def documents(database: Database, options: Browsing) -> Result:
    database.complete()
    found, hints = rows_of(table("documents")), ["The corpus has no documents."]
    if options.containing:
        name, part = func.lower(column("document")), func.lower(value(options.containing))
        found = found.where(func.contains(name, part))
        hints = [f"No document has {options.containing!r} in its name."]
    query = Steps().finish(limited(found.order_by(column("document")), options.top))
    return Result(database, query, advise=lambda result: [] if len(result) else hints)


def _fields(database: Database) -> list[dict[str, Any]]:
    kinds = metadata_columns(database)
    with database.session() as session:
        summaries = metadata.summaries(session, kinds, _MOST_VALUES)
    return [
        {
            "name": name,
            "type": _KINDS.get(kinds[name], "text"),
            "low": low,
            "high": high,
            "distinct": distinct,
            "values": first if 0 < distinct <= _MOST_VALUES else [],
            "has_fractions": kinds[name] == "DOUBLE",
        }
        for name, (low, high, distinct, first) in summaries.items()
    ]


def _sizes(extents: Extents) -> Numbers:
    """The tokens that have each value. One in nested regions has that of the innermost."""
    first, last, codes = extents.first, extents.last, extents.codes
    if (first[1:] <= last[:-1]).any():
        around = ListedSpans.of_documents(
            None, np.zeros(1, int), first[:1], last.max(keepdims=True)
        )
        spans = around.cut(extents, makes_edges=False)
        first, last, codes = spans.first, spans.last, spans.codes_in(extents)
    return np.bincount(codes + 1, last - first + 1, len(extents.values) + 1)[1:].astype(np.int64)


def _region_field(database: Database, of: Column) -> dict[str, Any]:
    """An attribute, described as a metadata column is, and with its sizes in tokens."""
    values = regions.typed_values(database, regions.WORDS, of)
    sizes = _sizes(regions.extents(database, regions.WORDS, of))
    rows = pa.table({"value": values, "size": sizes}).filter(sizes > 0).drop_null()
    rows = rows.group_by("value").aggregate([("size", "sum")])  # 2 and 2.0 are one value
    most = _MOST_SPEAKERS if of == Column(TURN, SPEAKER) else _MOST_VALUES
    listed = rows.sort_by("value").to_pylist() if len(rows) <= most else []
    low, high = pc.min_max(rows["value"]).as_py().values()
    held_as = type_of(database, str(of))
    return {
        "name": str(of),
        "type": _KINDS.get(held_as, "text"),
        "low": _as_text(low),
        "high": _as_text(high),
        "distinct": len(rows),
        "values": [_as_text(row["value"]) for row in listed],
        "has_fractions": held_as == "DOUBLE",
        "kind": of.kind,
        "tokens": pc.sum(rows["size_sum"], min_count=0).as_py(),
        "sizes": [row["size_sum"] for row in listed],
    }


def _as_text(given: object) -> str | None:
    if isinstance(given, bool):
        return str(given).lower()
    return None if given is None else str(given)


def _region_fields(database: Database) -> list[dict[str, Any]]:
    """Less those whose name is a metadata column's."""
    named = [of for of in regions.columns(database) if str(of) not in metadata_columns(database)]
    return database.remembered(
        "region fields", lambda: [*database.each(partial(_region_field, database), named)]
    )


def overview(database: Database) -> Result:
    def labels(name: str) -> list[str]:
        return in_use(database, name) if has_annotation(database, name) else []

    whole = Spans.where(database, None)
    commonest = complete(database, "", Completing(top=_COMMONEST))
    facts = {
        "documents": whole.documents,
        "tokens": whole.tokens,
        "layers": word_layers(database),
        "tags": labels("tags"),
        "relations": labels("relations"),
        "counts": [
            name for (name,) in database.rows("SELECT counts FROM stored_counts ORDER BY 1")
        ],
        "has_vectors": bool(database.rows("FROM stored_vectors LIMIT 1")),
        "stopwords": likely_language([row.word for row in commonest]),
        "fields": _fields(database),
        "attributes": token_attributes(database),
        "sketch_relations": [n for n in grammar_of(database, None).relations if LINK not in n],
        "kinds": regions.kinds(database),
        "region_fields": _region_fields(database),
        "languages": [*languages.listed(database)],
        "language": languages.own(database) or Language.recorded(database.settings()).lang,
        "subcorpora": [
            {"name": name, "condition": condition}
            for name, condition in subcorpora.listed(database).items()
        ],
        "code_kinds": codes.kinds(database),
    }
    return Result.of_rows([facts], as_records=True)


def schema(database: Database) -> Result:
    database.complete()
    columns: dict[str, list[dict[str, str]]] = {name: [] for name in _VIEWS}
    for view, *about in database.rows(
        "SELECT DISTINCT ON (table_name, column_index) table_name, column_name, data_type, comment"
        " FROM duckdb_columns() WHERE list_contains($views, table_name)"
        " AND (schema_name = current_schema() OR database_name = 'temp')"
        " ORDER BY table_name, column_index, comment NULLS LAST",
        views=list(_VIEWS),
    ):
        columns[view].append(dict(zip(("name", "type", "comment"), about, strict=True)))
    known = definitions.by_name()
    kinds = {"view": _VIEWS, "table macro": _TABLE_MACROS, "measure": definitions.measures()}
    return Result.of_rows(
        [
            {
                "name": name,
                "kind": kind,
                "usage": name if kind == "view" else known[name].signature,
                "comment": known[name].comment,
                "columns": columns.get(name, []),
            }
            for kind, names in kinds.items()
            for name in names
        ]
    )
