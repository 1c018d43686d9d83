"""The description of a library's routes."""

import dataclasses

from colldb.build import Preview
from colldb.web.openapi import MEDIA, TEXT, TEXTS, Json, object_of, refusals, schema_of
from colldb.web.uploads import FIELDS, choices

_FILE = {"type": "string", "format": "binary"}
_COUNT = {"type": "integer"}
_JOB = object_of(
    job=TEXT,
    corpus=TEXT,
    action={"enum": ["load", "demo", "remove"]},
    state={"enum": ["waiting", "running", "done", "failed", "cancelled"]},
    step={"type": ["string", "null"]},
    fraction={"type": ["number", "null"], "minimum": 0, "maximum": 1},
    report={"type": ["object", "null"]},
    notices=TEXTS,
    error={"type": ["string", "null"]},
)
_REPLIES = {  # the others give a job
    "corpora": object_of(
        columns=TEXTS,
        rows={"type": "array", "items": object_of(corpus=TEXT, documents=_COUNT, tokens=_COUNT)},
        revisions={"type": "object", "additionalProperties": TEXT},
        notices=TEXTS,
    ),
    "preview": object_of(**{field.name: {} for field in dataclasses.fields(Preview)}),
    "remove_corpus": object_of(removed=TEXT),
    "jobs": object_of(jobs={"type": "array", "items": _JOB}),
}
_IN_PATH = {"name": "The corpus: letters, digits, - and _.", "job": "The job's ID."}
_WAIT = {
    "name": "wait",
    "in": "query",
    "description": "With false, reply at once, and not when the job has ended.",
    "schema": {"type": "boolean", "default": True},
}
_NEW = {
    "name": "new",
    "in": "query",
    "description": "With true, refuse to add to a corpus. With false, refuse to create one.",
    "schema": {"type": "boolean"},
}


def _form() -> Json:
    fields = {name: schema_of(field) for name, field in FIELDS.items()}
    fields["tagger"]["enum"] = ["", *choices()["tagger"]]
    files = {"type": "array", "items": _FILE, "description": "Files or zips, by relative names."}
    table = _FILE | {"description": "A table with a `file` column and any others."}
    folder = TEXT | {"description": "The folder or zip that the files' names start within."}
    inner = TEXT | {"description": "The name of such a table among the files, as in a zip."}
    parts = {"files": files, "metadata": table, "metadata_file": inner, "folder": folder}
    return {"type": "object", "properties": parts | fields}


def _reply(description: str, schema: Json) -> Json:
    return {"description": description, "content": {MEDIA["json"]: {"schema": schema}}}


def operation(name: str, path: str) -> Json:
    parameters: list[Json] = [
        {"name": part, "in": "path", "required": True, "description": about, "schema": TEXT}
        for part, about in _IN_PATH.items()
        if f"{{{part}}}" in path
    ]
    responses = {"200": _reply("Done.", _REPLIES.get(name, _JOB)), **refusals()}
    described: Json = {"parameters": parameters, "responses": responses}
    if name in ("add_files", "add_demo", "remove_documents"):
        parameters.append(_WAIT)
        responses["202"] = _reply("The job has not ended yet.", _JOB)
    if name in ("add_files", "add_demo"):
        parameters.append(_NEW)
    if name in ("add_files", "preview"):
        form = {"multipart/form-data": {"schema": _form()}}
        described["requestBody"] = {"required": True, "content": form}
    if name == "remove_documents":
        lists = {"type": "object", "properties": {"documents": TEXTS, "column": TEXT}}
        names = {MEDIA["json"]: {"schema": lists}}
        described["requestBody"] = {"required": True, "content": names}
    return described
