"""What an interface needs to know to offer its choices: words, metadata, and SQL names."""

from typing import Any

from sqlalchemy import func, table

from colldb.counting.scoring import limited
from colldb.counting.stored import imports
from colldb.options import Browsing, Completing
from colldb.query.annotations import in_use
from colldb.query.columns import metadata_columns
from colldb.query.grammar import LINK, grammar_of
from colldb.query.layers import has_annotation, token_attributes, word_layers
from colldb.query.spans import Spans
from colldb.query.vocabulary import is_normal
from colldb.reports.planning import view_of
from colldb.results import Result
from colldb.store import definitions, metadata
from colldb.store.database import Database
from colldb.store.steps import Steps, column, rows_of, sql, value
from colldb.text.stopwords import likely_language

_KINDS = {"BIGINT": "number", "DOUBLE": "number", "DATE": "date", "TIMESTAMP": "date"}
_SPELT = """
SELECT _internal.spellings_of($written, $layer, lang, rules)[-1] FROM _internal.corpus_language()
"""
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
