"""The models from which FastAPI describes the API, made from the declared options. They check no
call, as a bad one gets the command line's message."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from fastapi import Query
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field, create_model

from colldb.corpus import Corpus
from colldb.options import PLOTS
from colldb.options.declaration import plain_type
from colldb.web import endpoints, uploads
from colldb.web.endpoints import DELIVERY, NAMED, Endpoint
from colldb.wording import worded

MEDIA = {
    "json": "application/json",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "tbx": "application/x-tbx+xml",
    "markdown": "text/markdown",
    "html": "text/html",
    "png": "image/png",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
}
_Parameters = dict[str, tuple[Any, str]]  # the type and the meaning of each
_ARGUMENTS: _Parameters = {
    "document": (str, "A document's name, as `kwic` gives it."),
    "word": (str, "The word to look at."),
    "collocate": (str, "The word in its window."),
    "query": (str, "What to look for."),
    "column": (str, "A kind of region and its attribute, such as `code.use`."),
    "prefix": (str, "How the words start."),
    "kind": (Literal[tuple(PLOTS)], "The kind of picture."),
    "gold": (list[str], "A true pair, such as `strong tea`. Repeat it for each."),
}
_FORM: _Parameters = {
    "files": (list[bytes], "Files or zips, by relative names."),
    "metadata": (bytes, "A table with a `file` column and any others."),
    "metadata_file": (str, "The name of such a table among the files, as in a zip."),
    "folder": (str, "The folder or zip that the files' names start within."),
}


class Page(BaseModel):
    columns: list[str]
    rows: list[dict[str, Any]]
    caption: str
    hints: list[str]
    notices: list[str]
    page: int
    next_page: int | None
    revision: str | None
    stamp: dict[str, str] | None = None  # of an entry


class Code(BaseModel):
    cli: str | None
    python: str
    sql: str | None
    note: str = ""  # only past the first page


class Error(BaseModel):
    error: str


REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Error, "description": "A bad call, or one past a limit."},
    503: {"model": Error, "description": "The service is busy, or the corpus is being changed."},
}


def _declared(option: endpoints.Field, choices: Any) -> tuple[Any, Any]:
    about, kind = option.metadata, plain_type(option)
    meaning: str = worded(about["help"], "http")
    if option.name in NAMED:
        meaning = f"One of {', '.join(NAMED[option.name])}."
        meaning += " Or repeat it, a word each time." if endpoints.takes_many(option) else ""
    bounds = {"ge": about["low"], "le": about["high"]} if kind in (int, float) else {}
    if choices := choices or about["choices"]:
        kind = Literal[tuple(choices)]
    elif kind not in (int, float, bool):
        kind = list[str] if option.name == "min" else str
    return kind, Field(option.default, description=meaning, **bounds)


def _model(
    own: _Parameters, options: Mapping[str, endpoints.Field], required: Any = (), **choices: Any
) -> Any:
    fields: dict[str, Any] = {
        name: (kind, Field(... if name in required else None, description=meaning))
        for name, (kind, meaning) in own.items()
    }
    fields |= {name: _declared(option, choices.get(name)) for name, option in options.items()}
    return create_model("Parameters", **fields)


def body(model: type[BaseModel], media: str = MEDIA["json"]) -> dict[str, Any]:
    """For a route that reads its own body, as FastAPI would read one of any size."""
    schema = model.model_json_schema()
    for name, inner in schema.pop("$defs", {}).items():  # which OpenAPI would look for elsewhere
        for field in schema["properties"].values():
            if field.get("items") == {"$ref": f"#/$defs/{name}"}:
                field["items"] = inner
            elif field.get("anyOf", [None])[0] == {"$ref": f"#/$defs/{name}"}:
                field["anyOf"][0] = inner
    content = {media: {"schema": schema}}
    return {"requestBody": {"required": True, "content": content}}


def form() -> dict[str, Any]:
    model = _model(_FORM, uploads.FIELDS, tagger=["", *uploads.choices()["tagger"]])
    return body(model, "multipart/form-data")


def described(endpoint: Endpoint, *, is_library: bool) -> APIRoute:
    """A route that is never called. It stands for the endpoint's in the description."""
    own = {name: _ARGUMENTS[name] for name in (*endpoint.arguments, *endpoint.optional)}
    if endpoint.takes_many_words:
        own["word"] = list[str], "The word to look at. Repeat it for more; `top` is then for each."
    if is_library:
        own["corpus"] = str, "The corpus to ask, if there are several."
    if is_library and endpoint.takes_reference:
        own["reference"] = str, "Another corpus to set against this one."
    model = _model(own, endpoint.fields | DELIVERY, endpoint.arguments, format=endpoint.formats)

    def in_query(given: Annotated[model, Query()]) -> None: ...  # type: ignore[valid-type]

    is_posted = endpoint.name == "sql"
    downloads: dict[str, Any] = {MEDIA[kind]: {} for kind in endpoint.formats}
    return APIRoute(
        f"/api/{endpoint.name}",
        (lambda: None) if is_posted else in_query,
        methods=["POST" if is_posted else "GET"],
        operation_id=endpoint.name,
        summary=endpoint.name,
        description=getattr(Corpus, endpoint.name).__doc__.partition("Keywords:")[0],
        response_model=Page | Code,
        response_description="A page, a download, or the call as code.",
        responses={200: {"content": downloads}, **REFUSALS},
        openapi_extra=body(model) if is_posted else None,
    )
