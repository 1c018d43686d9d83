"""A call as a command line, in Python and in SQL."""

from collections.abc import Callable
from dataclasses import replace

from colldb.results import Result
from colldb.store.session import around_last_statement
from colldb.web.calls import Call
from colldb.web.endpoints import ENDPOINTS


def in_code(
    call: Call, source: str, ask: Callable[..., Result], size: int
) -> dict[str, str | None]:
    """Past the first page, each form gives the `size` rows of the call's page. Only `kwic` has pages
    on the command line, so for the others a `note` says where to look."""
    page = call.delivery.page
    if page == 1 or call.name == "plot":
        return _whole(call, source, ask)
    if call.name == "kwic":
        return _whole(_with(call, top=size, page=page), source, ask)
    start, stop = (page - 1) * size, page * size
    if call.counts_rows:
        call = _with(call, top=stop)
    code = _whole(call, source, ask)
    if query := code["sql"]:
        code["sql"] = around_last_statement(query, "FROM (\n", f"\n)\nLIMIT {size} OFFSET {start}")
    return code | {
        "python": call.as_python(source, slice(start, stop)),
        "note": f"Page {page} starts at row {start + 1:,} of what this command gives.",
    }


def _with(call: Call, **changed: int) -> Call:
    return replace(call, options=call.options | changed)


def _whole(call: Call, source: str, ask: Callable[..., Result]) -> dict[str, str | None]:
    query = None
    if call.name == "sql":
        query = call.arguments[0]
    elif call.name != "plot":
        result = ask(**{k: v for k, v in call.options.items() if k in ("top", "page")})
        query = result.sql if result.has_sql else None
    command = call.as_command(source) if ENDPOINTS[call.name].is_command else None
    return {"cli": command, "python": call.as_python(source), "sql": query}
