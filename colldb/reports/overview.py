"""What an interface needs to know to offer its choices: words, metadata, and SQL names."""

from typing import Any

from sqlalchemy import String, cast, func, table

from colldb.counting.held import imports
from colldb.counting.scoring import limited
from colldb.ingest.text.stopwords import likely_language
from colldb.options import Completing
from colldb.query.grammar import LINK, grammar_of
from colldb.query.view import (
    has_annotation,
    metadata_columns,
    token_attributes,
    view_of,
    word_layers,
)
from colldb.results import Result
from colldb.store import definitions
from colldb.store.database import Database
from colldb.store.session import quoted
from colldb.store.steps import Steps, column, macro, rows_of, sql, value

_KINDS = {"BIGINT": "number", "DOUBLE": "number", "DATE": "date", "TIMESTAMP": "date"}
_MOST_VALUES = 60
_COMMONEST = 50
_VIEWS = (
    *("words", "documents", "tokens", "bigrams", "associations", "cooccurrences", "marginals"),
    *("term_documents", "units", "word_vectors", "stop_lists"),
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
    found = rows_of(macro("completions", value(prefix), layer, frequencies))
    query = limited(found.order_by(column("freq").desc(), column("word")), options.top)
    return Result(database, steps.finish(query))


def _field(database: Database, name: str, kind: str) -> dict[str, Any]:
    documents, named = table("typed_metadata"), sql(quoted(name))
    ends = (cast(end(named), String) for end in (func.min, func.max))
    low, high, distinct = database.rows(rows_of(documents, *ends, func.count(named.distinct())))[0]
    listed = rows_of(documents, cast(named, String)).where(named.is_not(None)).group_by(named)
    values = database.rows(listed.order_by(named)) if distinct <= _MOST_VALUES else []
    kind = _KINDS.get(kind, "text")
    about = {"name": name, "type": kind, "low": low, "high": high, "distinct": distinct}
    return about | {"values": [text for (text,) in values]}


def _likely_stop_list(database: Database) -> str | None:
    commonest = complete(database, "", Completing(top=_COMMONEST))
    return likely_language([row.word for row in commonest])


def overview(database: Database) -> Result:
    def labels(name: str) -> list[str]:
        used = f"SELECT label FROM labels WHERE label_id IN (SELECT unnest({name}) FROM blocks)"
        return (
            sorted(label for (label,) in database.rows(used))
            if has_annotation(database, name)
            else []
        )

    ((documents, tokens),) = database.rows(
        "SELECT count(*), coalesce(sum(tokens), 0) FROM catalogue"
    )
    facts = {
        "documents": documents,
        "tokens": tokens,
        "layers": word_layers(database),
        "tags": labels("tags"),
        "relations": labels("relations"),
        "counts": [
            name for (name,) in database.rows("SELECT counts FROM stored_counts ORDER BY 1")
        ],
        "has_vectors": bool(database.rows("FROM stored_vectors LIMIT 1")),
        "stopwords": _likely_stop_list(database),
        "fields": [_field(database, *field) for field in metadata_columns(database).items()],
        "attributes": token_attributes(database),
        "sketch_relations": [n for n in grammar_of(database, None).relations if LINK not in n],
    }
    return Result.of_rows([facts], as_records=True)


def schema(database: Database) -> Result:
    database.complete()
    columns: dict[str, list[dict[str, str]]] = {name: [] for name in _VIEWS}
    for view, *about in database.rows(
        "SELECT DISTINCT ON (table_name, column_index) table_name, column_name, data_type, comment"
        " FROM duckdb_columns() WHERE list_contains($views, table_name)"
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
