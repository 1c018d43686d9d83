"""A call written out: as a command line, in Python, in SQL, and as the name of a download."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import regex

from colldb.results import Result
from colldb.results.commands import Command
from colldb.store.session import around_last_statement
from colldb.web.endpoints import ENDPOINTS, Call

_MOST_CHARACTERS = 40  # of each part of a download's name
_OPERATORS = {  # each before any that it starts with
    "<>": "not",
    ">=": "from",
    "<=": "to",
    ">": "above",
    "<": "below",
    "!=": "not",
}
_PIECE = regex.compile("|".join([*_OPERATORS, r"[\p{L}\p{M}\p{N}]+"]))
# "All but": NOT (x) OR (x) IS NULL, as the page writes it.
_ALL_BUT = regex.compile(r"(?s)NOT \((.*)\) OR \(\1\) IS NULL")


def _as_python(call: Call, source: str, rows: str = "") -> str:
    given = [*map(repr, call.arguments), *(f"{k}={v!r}" for k, v in call.options.items())]
    asked = f"corpus.{call.name}({', '.join(given)})"
    printing = f"for row in {asked}[{rows}]:\n        print(row)" if rows else f"print({asked})"
    return f"import colldb\n\nwith colldb.open({source!r}) as corpus:\n    {printing}"


def in_code(
    call: Call, source: str, choice: str, ask: Callable[..., Result], size: int
) -> dict[str, Any]:
    """Past the first page, each form gives the `size` rows of the call's page. Only `kwic` has pages
    on the command line, so for the others a `note` says where to look. `choice` is the SQL that
    chooses the call's language."""
    page = 1 if call.name == "plot" else call.delivery.page
    start, stop = (page - 1) * size, page * size
    paging: dict[str, int] = {}
    if page > 1 and call.counts_rows:
        paging = {"top": size, "page": page} if call.name == "kwic" else {"top": stop}
    call, query = replace(call, options=call.options | paging), None
    if call.name == "sql":
        query = choice + call.arguments[0]
    elif call.name != "plot" and (result := ask(**paging)).has_sql:
        query = result.sql
    spelt = Command(call.name, source, call.arguments, call.options)
    command = spelt.line(has_folders=True) if ENDPOINTS[call.name].is_command else None
    if page == 1 or call.name == "kwic":
        return {"cli": command, "python": _as_python(call, source), "sql": query}
    limit = f"\n)\nLIMIT {size} OFFSET {start}"
    return {
        "cli": command,
        "python": _as_python(call, source, f"{start}:{stop}"),
        "sql": query and around_last_statement(query, "FROM (\n", limit),
        "note": f"Page {page} starts at row {start + 1:,} of what this command gives.",
    }


def _in_words(text: object) -> str:
    words = (_OPERATORS.get(piece, piece) for piece in _PIECE.findall(str(text)))
    return "-".join(words)[:_MOST_CHARACTERS].rstrip("-")


def _side(condition: str) -> str:
    excepted = _ALL_BUT.fullmatch(condition)
    return _in_words(f"all but {excepted[1]}" if excepted else condition)


def file_stem(call: Call) -> str:
    """The command, what it is about, both sides of a comparison, and any languages:
    compare-war-year-from-1945-vs-the-rest."""
    given = call.options
    named = given.get("rows") or given.get("query", "")
    subjects = [] if call.name in ("sql", "evaluate") else [*call.arguments, named]
    parts = [call.name, *map(_in_words, subjects)]
    if "a" in given:
        parts += [_side(given["a"]), "vs", _side(given.get("b", "the rest"))]
    if "versus" in given:
        parts += ["vs", _in_words(given["versus"])]
    if "across" in given:
        parts += ["across", _in_words(given["across"])]
    parts += [_in_words(given.get(name, "")) for name in ("lang", "to")]
    return "-".join(filter(None, parts))
