"""Numbers and dates that have stayed text are not put in order, since "9" would come after "10"."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from colldb.errors import UsageError, flag
from colldb.runtime.progress import counted, notice, some
from colldb.store import readings
from colldb.store.confinement import syntax_nodes
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import quoted, text_literal

Node = dict[str, Any]
Texts = Mapping[str, str]  # for each column of text, SQL for its rows with `document_id, document`

_WITH_UNIT = (
    r"(?i)[$€£¥] ?\d[\d.,]*|\d[\d.,]* ?([%$€£¥]|[kcm]?[gm]|h|min|sec|yrs?|years?|pages?|words?)"
)
# What is probably meant as one: c. 1850, 1850?, [1850], 1850s, 1850-55, 65+.
_APPROXIMATE = r"(?i)\W*(ca?|circa|about|approx|before|after|um|vers)?\W*\d[\d\W]*s?\W*"
# Where all values have one of these forms, and the same length, the order of text is right.
_SORTS_AS_TEXT = r"\d+|\d{4}-\d\d(-\d\d.*)?"
_ENTRIES = """
FROM (
    SELECT {name} AS entry, count(*) AS documents, min(document_id) AS first,
        min_by(document, document_id) AS document
    FROM {source} GROUP BY ALL
)
WHERE NOT {is_missing}
"""
_MOST_EXPLAINED = 5

_IN_ORDER = {"COMPARE_BETWEEN", "COMPARE_NOT_BETWEEN"} | {
    f"COMPARE_{side}THAN{equal}" for side in ("LESS", "GREATER") for equal in ("", "OREQUALTO")
}
_EQUALITIES = {"COMPARE_EQUAL", "COMPARE_NOTEQUAL", "COMPARE_IN", "COMPARE_NOT_IN"}
_NEED_A_TYPE = {
    *"+ - * / // % min max least greatest abs round floor ceil".split(),
    *"year month day decade century quarter week date_part date_trunc date_diff strftime".split(),
}
_KEEP_TEXT = {"coalesce", "ifnull", "nullif", "trim", "ltrim", "rtrim", "lower", "upper"}


def check_order(executor: SqlExecutor, name: str, others: Texts) -> None:
    """Refuse a column that cannot be put in order."""
    source = _text_columns(executor, others).get(name)
    if source and (cause := doubt(executor, name, source)):
        raise UsageError(cause)


def checked(executor: SqlExecutor, condition: str, others: Texts) -> str:
    """A condition on documents, if it orders no such column. Where it asks whether one equals a
    number, the number becomes text."""
    texts, query = _text_columns(executor, others), f"SELECT {condition}"
    nodes = syntax_nodes(query) if texts else []
    for name in _ordered(nodes):
        check_order(executor, name, others)
    numbers: list[Node] = []
    for node in (node for node in nodes if _kind(node) in _EQUALITIES):
        names = [name for operand in _operands(node) for name in _columns(operand) if name in texts]
        found = [o for o in _operands(node) if o.get("literal", {}).get("kind") == "INTEGER"]
        if found and any(_holds_words(executor, name, texts[name]) for name in names):
            numbers += found
    text = query.encode()  # places count bytes
    for number in sorted(numbers, key=lambda node: -node["query_location"]):
        start = number["query_location"]
        end = start + number["query_location_length"]
        if text[start:end].isdigit():
            text = text[:start] + b"'" + text[start:end] + b"'" + text[end:]
    return text.decode().removeprefix("SELECT ")


def check_query(executor: SqlExecutor, query: str) -> None:
    """The same refusal for a user's own SELECT, if it reads the view `documents`."""
    nodes = syntax_nodes(query) if "documents" in query.lower() else []
    if any(node.get("table_name", "").lower() == "documents" for node in nodes):
        own = {node["alias"].lower() for node in nodes if node.get("alias")}
        for name in _ordered(nodes):
            if name not in own:
                check_order(executor, name, {})


def point_out(executor: SqlExecutor, ambiguous: Sequence[str]) -> None:
    """Tell of the columns that stay text because they can be read in two ways."""
    for name in ambiguous[:_MOST_EXPLAINED]:
        notice(doubt(executor, name) or f"The metadata column {name} stays text.")
    if rest := ambiguous[_MOST_EXPLAINED:]:
        notice(
            f"Without {flag('date_order')} or {flag('decimal_mark')}, the same goes for "
            f"{counted(len(rest), 'more column')}: {some(rest)}"
        )


def doubt(executor: SqlExecutor, name: str, source: str = "typed_metadata") -> str | None:
    """Why a column of text cannot be put in order, if it is mostly numbers or dates."""
    entries = _ENTRIES.format(
        name=quoted(name), source=source, is_missing=readings.is_missing("entry")
    )
    is_exact = f"{_matches(readings.UNTYPED.shape)} OR {_matches(_WITH_UNIT)}"
    is_meant = f"({is_exact} OR {_matches(_APPROXIMATE)})"
    ((is_mostly, sorts_well),) = executor.facts(
        f"SELECT bool_or({is_exact})"
        f" AND greatest(avg({is_meant}::INT), weighted_avg({is_meant}::INT, documents)) >= 0.5,"
        f" bool_and({_matches(_SORTS_AS_TEXT)}) AND min(length(entry)) = max(length(entry)) {entries}"
    )
    if sorts_well or not is_mostly:
        return None
    ways = [way for way in readings.in_order(set()) if way.kind != "BOOLEAN"]
    counts = ", ".join(f"count(*) FILTER ({way.fits('entry')})" for way in ways)
    ((total, *fitting),) = executor.facts(f"SELECT count(*), {counts} {entries}")

    def first(condition: str) -> str:
        query = f"SELECT entry, document {entries} AND {condition} ORDER BY first LIMIT 1"
        ((entry, document),) = executor.facts(query)
        return f'"{entry[:40]}" in {document}'

    start = f"The metadata column {name} cannot be put in order"
    best = ways[fitting.index(max(fitting))]
    is_number = best.kind in ("BIGINT", "DOUBLE")
    if max(fitting) < total:
        what = "a number like the others" if is_number else "a date like the others"
        if not max(fitting):
            what = "a plain number, nor a whole date with four digits for its year"
        return (
            f"{start}: {first('NOT ' + best.fits('entry'))} is not {what}. Write it like 1850 or "
            f"2024-02-01, or as NA if it is not known, and load it again with {flag('replace')}."
        )
    say = "Say which when you load it, or later in a load with no files"
    if is_number:
        return (
            f"{start}: {first(_matches('.*[.,].*'))} may have thousands or decimals. {say}: "
            f"{flag('decimal_mark', 'point')} for 1,234.5 or "
            f"{flag('decimal_mark', 'comma')} for 1.234,5."
        )
    rival = next(w for w in ways if w.kind == best.kind and w.choice not in ("", best.choice))
    differ = f"{best.tried_on('entry')} IS DISTINCT FROM {rival.tried_on('entry')}"
    return (
        f"{start}: {first(differ)} may have the day or the month first. {say}: "
        f"{flag('date_order', 'dmy')} or {flag('date_order', 'mdy')}."
    )


def _matches(shape: str) -> str:
    return f"regexp_full_match(entry, {text_literal(shape)})"


def _text_columns(executor: SqlExecutor, others: Texts) -> Texts:
    described = executor.facts("DESCRIBE typed_metadata")[3:]
    own = {name: "typed_metadata" for name, kind, *_ in described if kind == "VARCHAR"}
    return own | {name.lower(): source for name, source in others.items()}


def _holds_words(executor: SqlExecutor, name: str, source: str) -> bool:
    """Whether DuckDB, which would cast the column to compare it with a number, would fail."""
    query = f"SELECT count({quoted(name)}) > count(try_cast({quoted(name)} AS BIGINT))"
    return bool(executor.facts(f"{query} FROM {source}")[0][0])


def _kind(node: Node) -> str:
    return node["type"] if "class" in node else ""


def _ordered(nodes: list[Node]) -> Iterator[str]:
    """The columns that are compared by size, sorted by, or calculated with."""
    for node in nodes:
        operands = [order["expression"] for order in node.get("orders", ())]
        if node.get("function_name") in _NEED_A_TYPE or _kind(node) in _IN_ORDER:
            operands += _operands(node)
        for operand in operands:
            yield from _columns(operand)


def _operands(node: Node) -> list[Node]:
    named = (node.get(key) for key in ("left", "right", "input", "lower", "upper", "child"))
    arguments = (argument["expression"] for argument in node.get("arguments", ()))
    found = (*named, *node.get("children", ()), *arguments)
    return [each for each in found if isinstance(each, dict) and "class" in each]


def _columns(node: Node) -> Iterator[str]:
    """Those whose text an expression passes on. A cast or `left(date, 4)` is the user's own reading."""
    if _kind(node) == "COLUMN_REF":
        yield node["column_names"][-1].lower()
    elif _kind(node) in ("OPERATOR_COALESCE", "COLLATE") or node.get("function_name") in _KEEP_TEXT:
        for operand in _operands(node):
            yield from _columns(operand)
