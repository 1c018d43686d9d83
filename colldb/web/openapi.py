"""The API's description, from the declared options."""

import dataclasses
from typing import Any

from colldb.options import PLOTS
from colldb.options.declaration import plain_type
from colldb.web.calls import takes_many
from colldb.web.endpoints import NAMED, Delivery, Endpoint, Field
from colldb.wording import speaking_to, worded

MEDIA = {
    "json": "application/json",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "tbx": "application/x-tbx+xml",
    "png": "image/png",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
}
Json = dict[str, Any]

_TYPES = {int: "integer", float: "number", bool: "boolean"}
TEXT: Json = {"type": "string"}
TEXTS = {"type": "array", "items": TEXT}
_ARGUMENTS: dict[str, Json] = {
    "document": TEXT | {"description": "A document's name, as `kwic` gives it."},
    "word": TEXT | {"description": "The word to look at."},
    "collocate": TEXT | {"description": "The word in its window."},
    "query": TEXT | {"description": "What to look for."},
    "prefix": TEXT | {"description": "How the words start."},
    "kind": TEXT | {"description": "The kind of picture.", "enum": list(PLOTS)},
    "gold": TEXTS | {"description": "A true pair, such as `strong tea`. Repeat it for each."},
}
_WORDS = TEXTS | {"description": "The word to look at. Repeat it for more; `top` is then for each."}


def object_of(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties)}


_PAGE = object_of(
    columns=TEXTS,
    rows={"type": "array", "items": {"type": "object"}},
    caption=TEXT,
    hints=TEXTS,
    notices=TEXTS,
    page={"type": "integer"},
    next_page={"type": ["integer", "null"]},
    revision={"type": ["string", "null"]},
)
_CODE = object_of(cli={"type": ["string", "null"]}, python=TEXT, sql={"type": ["string", "null"]})
_CODE["properties"]["note"] = TEXT  # only past the first page
_REFUSALS = {
    "4XX": "A bad call, or one past a limit. `error` says how to mend it.",
    "503": "The service is busy, or the corpus is being changed.",
}


def schema_of(field: Field) -> Json:
    about, kind = field.metadata, _TYPES.get(plain_type(field), "string")
    with speaking_to("http"):
        schema: Json = {"type": kind, "description": worded(about["help"])}
    if kind in ("integer", "number"):
        schema |= {"minimum": about["low"], "maximum": about["high"]}
    if field.name in NAMED:
        schema["description"] = f"One of {', '.join(NAMED[field.name])}."
        if takes_many(field):
            schema["description"] += " Or repeat it, a word each time."
    if about["choices"]:
        schema["enum"] = list(about["choices"])
    if field.name == "min":
        schema |= TEXTS
    return schema if field.default is None else schema | {"default": field.default}


def refusals() -> Json:
    error = {MEDIA["json"]: {"schema": object_of(error=TEXT)}}
    return {code: {"description": why, "content": error} for code, why in _REFUSALS.items()}


def operation(endpoint: Endpoint, *, in_body: bool, is_library: bool) -> Json:
    fields = [*endpoint.fields.values(), *dataclasses.fields(Delivery)]
    schemas = {name: _ARGUMENTS[name] for name in (*endpoint.arguments, *endpoint.optional)}
    if endpoint.name == "collocates":
        schemas["word"] = _WORDS
    schemas |= {field.name: schema_of(field) for field in fields}
    if is_library:
        schemas["corpus"] = TEXT | {"description": "The corpus to ask, if there are several."}
    if is_library and endpoint.takes_reference:
        schemas["reference"] = TEXT | {"description": "Another corpus to set against this one."}
    schemas["format"]["enum"] = list(endpoint.formats)
    content: Json = {MEDIA[kind]: {} for kind in endpoint.formats}
    content[MEDIA["json"]] = {"schema": {"anyOf": [_PAGE, _CODE]}}
    responses = {
        "200": {"description": "A page, a download, or the call as code.", "content": content}
    }
    responses |= refusals()
    if in_body:
        body = object_of(**schemas) | {"required": list(endpoint.arguments)}
        request = {"required": True, "content": {MEDIA["json"]: {"schema": body}}}
        return {"requestBody": request, "responses": responses}
    parameters = [
        {
            "name": name,
            "in": "query",
            "required": name in endpoint.arguments,
            "description": schema["description"],
            "schema": {key: value for key, value in schema.items() if key != "description"},
        }
        for name, schema in schemas.items()
    ]
    return {"parameters": parameters, "responses": responses}
