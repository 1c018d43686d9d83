"""Takes in a form of files and load options, within the limits."""

import dataclasses
import math
import re
from collections.abc import AsyncGenerator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from colldb.errors import UsageError, unknown
from colldb.options import CLEANINGS, INPUT_FORMATS, Loading
from colldb.text.stopwords import LANGUAGES
from colldb.text.tagging import installed_models
from colldb.web.endpoints import is_text, typed
from colldb.web.guards import MOST_REQUEST_BYTES
from colldb.web.messages import Service, Upload

# Listed, so that a new option of `load` is not served until someone has seen that it is safe.
_SERVED = (
    *("lang", "tagger", "clean", "input_format", "encoding", "text_column", "vrt_columns"),
    *("document_tag", "token_pattern", "keep_punctuation", "replace", "counts"),
    *("metadata_encoding", "date_order", "decimal_mark", "document_column", "metadata_key"),
    *("tiers", "key"),
)
FIELDS = {field.name: field for field in dataclasses.fields(Loading) if field.name in _SERVED}
_MOST_NAME_BYTES = 700
_MOST_PART_BYTES = 255
_MOST_FOLDERS = 30
_HEAD_BYTES = 1000  # what a file adds to a form, at most
_SEND_A_FORM = "Send a multipart form, with each file in a field named files."


@cache
def choices() -> dict[str, list[str]]:
    """A spaCy model is code, so only those that are installed as packages can be chosen."""
    models = [f"spacy:{model}" for model in installed_models()]
    unspaced = ("zh", "ja", "th", "lo", "km", "my", "yue") if find_spec("icu4py") else ()
    languages = {*LANGUAGES, "fi", "sv", "tr", *unspaced}
    if find_spec("simplemma"):
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        languages.update(SUPPORTED_LANGUAGES)
        models.insert(0, "simplemma")
    return {
        "lang": sorted(languages),
        "tagger": models,
        "clean": [*CLEANINGS, "none"],
        "input_format": list(INPUT_FORMATS),
    }


def _load_options(given: dict[str, list[str]]) -> dict[str, Any]:
    for name in given.keys() - FIELDS.keys():
        raise unknown("field", name, ["files", "metadata", "metadata_file", "folder", *FIELDS])
    options = {name: typed(FIELDS[name], texts) for name, texts in given.items()}
    if "tagger" in options and options["tagger"] not in choices()["tagger"]:
        raise unknown("installed tagger", options["tagger"], choices()["tagger"])
    return Loading.parse(options).given()


def _taken(fields: dict[str, list[str]], name: str) -> str:
    """A field that is no option of the load."""
    text, *others = fields.pop(name, [""])
    if others:
        raise UsageError(f"The field {name} is given more than once.")
    return text


def _as_folder(text: str) -> str | None:
    name = re.sub(r"[/\\:]", "-", text).strip(". ")
    return name.encode()[:_MOST_PART_BYTES].decode(errors="ignore") or None


def created(folder: Path, name: str) -> IO[bytes]:
    """A new file inside the folder, whatever its name says."""
    parts = [part for part in re.split(r"[/\\]", name) if part.strip(". ")]
    if len(parts) > _MOST_FOLDERS or len(name.encode()) > _MOST_NAME_BYTES:
        raise UsageError(f"The name {name[:80]!r} is too long. Rename the file.")
    path = folder.joinpath(*parts)
    try:
        if folder.resolve() not in path.resolve().parents:  # on Windows, as C:x or NUL
            raise UsageError(f"{name!r} cannot be a file's name. Rename the file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("xb")
    except (FileExistsError, NotADirectoryError) as error:
        raise UsageError(f"The upload has the name {name!r} twice. Rename one.") from error
    except OSError as error:
        raise UsageError(f"{name[:80]!r} cannot be stored: {error.strerror}.") from error


class _Form(MultiPartParser):
    """Writes each file to its place as it arrives. Left to itself, Starlette's reader keeps small
    files in memory, has no limit on their size, and takes a form that was cut short as whole."""

    def __init__(self, request: Request, upload: Upload, service: Service) -> None:
        super().__init__(request.headers, self._pieces(request), max_files=math.inf)
        self._upload, self._service = upload, service
        self._files = self._file_bytes = self._field_bytes = 0
        self.file: IO[bytes] | None = None  # the one that is arriving
        self.is_whole = False

    async def _pieces(self, request: Request) -> AsyncGenerator[bytes, None]:
        wrapping = MOST_REQUEST_BYTES + _HEAD_BYTES * (self._service.options.max_files + 1)
        self._service.check_upload(0, int(request.headers.get("content-length", 0)) - wrapping)
        received = 0
        async for piece in request.stream():
            received += len(piece)
            self._service.check_upload(0, received - wrapping)
            yield piece

    def on_headers_finished(self) -> None:
        super().on_headers_finished()
        part = self._current_part
        _check_text(head := part.content_disposition or b"")
        name, part.file = part.file and part.file.filename, None
        # HTML's forms write a quotation mark and line ends in this way, and leave any other %.
        name = re.sub("%(22|0D|0A)", lambda found: chr(int(found[1], 16)), name or "")
        if not name:
            self._count_field(len(head))
        elif part.field_name == "files":
            self._files += 1
            self._service.check_upload(self._files, self._file_bytes)
            self.file = created(self._upload.files, name)
        elif part.field_name == "metadata" and not self._upload.metadata():
            self.file = created(self._upload.table, re.split(r"[/\\]", name)[-1])
        else:
            raise UsageError("Send each file in a field named files, and one table as metadata.")

    def _count_field(self, size: int) -> None:
        self._field_bytes += size
        if self._field_bytes > MOST_REQUEST_BYTES:
            raise UsageError(f"A form's options hold at most {MOST_REQUEST_BYTES:,} bytes.")

    def on_part_data(self, data: bytes, start: int, end: int) -> None:
        if self.file is None:
            self._count_field(end - start)
            super().on_part_data(data, start, end)
        else:
            self._file_bytes += end - start
            self._service.check_upload(self._files, self._file_bytes)
            self.file.write(data[start:end])

    def on_part_end(self) -> None:
        if self.file:
            self.file.close()
        self.file = None
        _check_text(self._current_part.data)
        super().on_part_end()

    def on_end(self) -> None:
        self.is_whole = True


def _check_text(data: bytes | bytearray) -> None:
    if not is_text(data.decode(errors="surrogateescape")):  # Starlette would guess Latin-1
        raise UsageError("A form's fields and file names must be text, in UTF-8.")


async def receive(
    request: Request, upload: Upload, service: Service
) -> tuple[Upload, dict[str, Any]]:
    """Put the files in the upload's folder. Returns them, and the options for their load."""
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise UsageError(_SEND_A_FORM)
    form = _Form(request, upload, service)
    try:
        parts = await form.parse()
    except MultiPartException as error:
        raise UsageError(f"The form cannot be read. {error.message} {_SEND_A_FORM}") from error
    except OSError as error:
        raise UsageError(f"The upload cannot be stored: {error.strerror}.") from error
    finally:
        if form.file:
            form.file.close()
    if not form.is_whole:
        raise UsageError("The form was cut short, so nothing was stored. Send it again.")
    fields: dict[str, list[str]] = {}
    for name, text in parts.multi_items():
        if text and name in ("files", "metadata"):
            raise UsageError(f"The field {name} takes a file with its name, and not text.")
        if text:
            fields.setdefault(name.replace("-", "_"), []).append(str(text))
    if not (upload.files.exists() or upload.metadata()):
        raise UsageError(f"The form has no file. {_SEND_A_FORM}")
    origin, table = _as_folder(_taken(fields, "folder")), _taken(fields, "metadata_file")
    if table and upload.metadata():
        raise UsageError("Give one table: as metadata, or by its name as metadata_file.")
    return Upload(upload.folder, origin, table or None), _load_options(fields)
