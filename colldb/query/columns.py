"""The columns that describe spans: their documents' metadata, and their regions' attributes."""

from collections.abc import Iterable

import pyarrow as pa

from colldb.errors import UsageError, unknown
from colldb.query import regions
from colldb.query.regions import Column
from colldb.readers.grids import key
from colldb.store import ordering, subcorpora
from colldb.store.confinement import syntax_nodes
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import Expression, quoted, sql

_TYPES = {"string": "VARCHAR", "int64": "BIGINT", "double": "DOUBLE", "bool": "BOOLEAN"}
_NULL_TESTS = ("OPERATOR_IS_NULL", "OPERATOR_IS_NOT_NULL")


def metadata_columns(executor: SqlExecutor) -> dict[str, str]:
    """Each metadata column's type."""
    return {name: kind for name, kind, *_ in executor.facts("DESCRIBE typed_metadata")[3:]}


def is_subcorpus(executor: SqlExecutor, name: str) -> bool:
    return key(name) in subcorpora.listed(executor)


def region_column(executor: SqlExecutor, name: str) -> Column | None:
    """What a name such as turn.sex means, unless it is a metadata column's or has no dot."""
    if "." not in name or key(name) in metadata_columns(executor):
        return None
    return regions.column_named(executor, name)


def region_columns(executor: SqlExecutor, names: Iterable[str]) -> list[Column]:
    """The attributes that some names mean, or that the subcorpora of those names depend on."""
    found: list[Column] = []
    for name in names:
        if is_subcorpus(executor, name):
            found += resolved(executor, quoted(key(name)))[1]
        elif column := region_column(executor, name):
            found.append(column)
    return found


def column_names(executor: SqlExecutor) -> list[str]:
    attributes = map(str, regions.columns(executor))
    return [*metadata_columns(executor), *subcorpora.listed(executor), *attributes]


def check_has_its_kind(executor: SqlExecutor, name: str) -> None:
    """For a name that is no metadata column's: refuse it if it is an attribute's."""
    if meant := [str(c) for c in regions.columns(executor) if key(c.attribute) == key(name)]:
        raise UsageError(
            f"{name!r} describes regions, and not documents. Write {' or '.join(meant)}."
        )


def described_by(executor: SqlExecutor, option: str, name: str, *others: str) -> Expression:
    """The column that an option names, for `Spans.units`. `others` are the option's own values."""
    if is_subcorpus(executor, name):
        return sql(f"({resolved(executor, quoted(key(name)))[0]})")
    if found := region_column(executor, name):
        return sql(quoted(str(found)))
    if key(name) not in metadata_columns(executor):
        check_has_its_kind(executor, name)
        raise unknown(f"metadata column for {option}", name, [*others, *column_names(executor)])
    return sql(quoted(key(name)))


def type_of(executor: SqlExecutor, name: str) -> str:
    if is_subcorpus(executor, name):
        return "BOOLEAN"
    if not (found := region_column(executor, name)):
        return metadata_columns(executor)[key(name)]
    kind = regions.typed_values(executor, regions.WORDS, found).type
    return _TYPES.get(str(kind), "DATE" if pa.types.is_date(kind) else "TIMESTAMP")


def _texts(executor: SqlExecutor, columns: Iterable[Column]) -> ordering.Texts:
    described = (column for column in columns if column.attribute)
    return {str(c): c.rows for c in described if type_of(executor, str(c)) == "VARCHAR"}


def check_order(executor: SqlExecutor, name: str) -> None:
    """Refuse a column that cannot be put in order."""
    found = region_column(executor, name)
    texts = _texts(executor, [found] if found else [])
    ordering.check_order(executor, key(str(found or name)), texts)


def resolved(executor: SqlExecutor, condition: str) -> tuple[str, tuple[Column, ...]]:
    """A parsed condition in which each named subcorpus is written out and each attribute is one
    quoted name, and those attributes."""
    condition = subcorpora.written_out(condition, subcorpora.listed(executor))
    query, own = f"SELECT {condition}", {"document", "tokens", *metadata_columns(executor)}
    nodes = syntax_nodes(query)
    # Names that a subquery of the condition may have brought in.
    has_subquery = any(node.get("class") in ("SUBQUERY", "LAMBDA") for node in nodes)
    tables = {str(node.get(name)).lower() for node in nodes for name in ("alias", "table_name")}
    tested = [node["children"][0] for node in nodes if node.get("type") in _NULL_TESTS]

    text = query.encode()  # places count bytes
    found: dict[Column, None] = {}
    references = (node for node in nodes if node.get("class") == "COLUMN_REF")
    for node in sorted(references, key=lambda node: -node["query_location"]):
        name = ".".join(node["column_names"])
        kind, has_dot, _ = name.partition(".")
        if key(name) in own or kind.lower() in (*tables, "typed_metadata"):
            continue
        if not has_dot and not has_subquery and not regions.find_kind(executor, kind):
            check_has_its_kind(executor, name)
        if not has_dot and node not in tested:
            continue
        if (has_subquery or not has_dot) and not regions.find_kind(executor, kind):
            continue
        column, start = regions.column_named(executor, name), node["query_location"]
        text = (
            text[:start]
            + quoted(str(column)).encode()
            + text[start + node["query_location_length"] :]
        )
        found[column] = None
    rewritten = text.decode().removeprefix("SELECT ")
    return ordering.checked(executor, rewritten, _texts(executor, found)), tuple(reversed(found))
