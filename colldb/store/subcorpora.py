"""Named subcorpora: conditions that are kept under a name, and stand wherever the name does."""

from collections.abc import Mapping
from typing import Any

from colldb.store import definitions, ordering
from colldb.store.confinement import syntax_nodes
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import quoted, text_literal
from colldb.store.session import Session, parsed_expression

_COLUMNS_GO_HERE = "/* a column for each named subcorpus of whole documents */"


def listed(executor: SqlExecutor) -> dict[str, str]:
    """Each one's condition, as it was written. All languages share them."""
    return dict(executor.facts("SELECT name, condition FROM named_subcorpora ORDER BY name"))


def _references(condition: str) -> list[tuple[str, dict[str, Any]]]:
    """The names in a parsed condition, less those that it gives itself, each with its node."""
    nodes = syntax_nodes(f"SELECT {condition}")
    own = {node["alias"].lower() for node in nodes if node.get("alias")}
    found = (node for node in nodes if node.get("class") == "COLUMN_REF")
    named = ((".".join(node["column_names"]).lower(), node) for node in found)
    return [(name, node) for name, node in named if name not in own]


def names_in(written: str) -> set[str]:
    """The columns, attributes and subcorpora that a condition names, in lower case."""
    return {name for name, _ in _references(parsed_expression(written, "A subcorpus"))}


def written_out(condition: str, named: Mapping[str, str]) -> str:
    """A parsed condition, with each subcorpus's own condition in the place of its name."""
    if not named:
        return condition
    if (alone := condition.strip('"').lower()) in named:
        return condition_of(alone, named)
    text = f"SELECT {condition}".encode()  # places count bytes
    for name, node in sorted(_references(condition), key=lambda pair: -pair[1]["query_location"]):
        if name in named:
            start = node["query_location"]
            end = start + node["query_location_length"]
            text = text[:start] + f"({condition_of(name, named)})".encode() + text[end:]
    return text.decode().removeprefix("SELECT ")


def condition_of(name: str, named: Mapping[str, str]) -> str:
    """With no name of another left in it."""
    others = {other: written for other, written in named.items() if other != name}
    return written_out(parsed_expression(named[name], f"The subcorpus {name}"), others)


def documents_view(session: Session, scope: str = "") -> str:
    """A script that gives the view `documents` a column for each subcorpus of whole documents."""
    if not (named := listed(session)):
        return ""
    held = {name for name, *_ in session.rows("DESCRIBE typed_metadata")}
    conditions = {name: condition_of(name, named) for name in named}
    columns = "".join(
        f", ({ordering.checked(session, condition, {})}) AS {quoted(name)}"
        for name, condition in conditions.items()
        if names_in(condition) <= held
    )
    view = definitions.by_name()["documents"]
    return f"CREATE OR REPLACE {scope}{view.sql.replace(_COLUMNS_GO_HERE, columns)}\n"


def add_columns(session: Session) -> None:
    """Make `documents_view`, with its comments."""
    if not (script := documents_view(session)):
        return
    comment = text_literal(definitions.by_name()["documents"].comment)
    session.run(f"{script}COMMENT ON VIEW documents IS {comment}")
    meanings = {name: f"The subcorpus where {written}" for name, written in listed(session).items()}
    definitions.comment_columns(session, ["documents"], meanings)
