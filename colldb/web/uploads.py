"""Takes in a form of files and load options, within the limits."""

import dataclasses
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.requests import Request

from colldb.errors import UsageError, unknown
from colldb.options import CLEANINGS, INPUT_FORMATS, Loading, Serve
from colldb.text.stopwords import LANGUAGES
from colldb.web.calls import typed
from colldb.web.changes import Limits, Upload
from colldb.web.guards import MOST_REQUEST_BYTES

# Listed, so that a new option of `load` is not served until someone has seen that it is safe.
_SERVED = (
    *("lang", "tagger", "clean", "input_format", "encoding", "text_column", "vrt_columns"),
    *("document_tag", "token_pattern", "keep_punctuation", "replace", "counts"),
    *("metadata_encoding", "date_order", "decimal_mark"),
)
FIELDS = {field.name: field for field in dataclasses.fields(Loading) if field.name in _SERVED}
_MOST_NAME_BYTES = 700
_MOST_PART_BYTES = 255
_MOST_FOLDERS = 30
_HEAD_BYTES = 1000  # what a file adds to a form, at most
_SEND_A_FORM = "Send a multipart form, with each file in a field named files."


def _lemmatised() -> Iterable[str]:
    if not find_spec("simplemma"):
        return ()
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return SUPPORTED_LANGUAGES


@cache
def choices() -> dict[str, list[str]]:
    """A spaCy model is code, so only those that are installed as packages can be chosen."""
    models = sorted(f"spacy:{model.name}" for model in entry_points(group="spacy_models"))
    unspaced = ("zh", "ja", "th", "lo", "km", "my", "yue") if find_spec("icu4py") else ()
    return {
        "lang": sorted({*LANGUAGES, "fi", "sv", "tr", *unspaced, *_lemmatised()}),
        "tagger": ["simplemma", *models] if find_spec("simplemma") else models,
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


def _text(data: bytes) -> str:
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        raise UsageError("A form's fields and file names must be UTF-8.") from error
    if "\0" in text:
        raise UsageError("A field or a file's name holds a character that no text has.")
    return text


def _file_name(data: bytes) -> str:
    """HTML's forms write a quotation mark and line ends in this way, and leave any other %."""
    return re.sub("%(22|0D|0A)", lambda found: chr(int(found[1], 16)), _text(data))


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


@dataclass
class _Part:
    headers: bytearray = field(default_factory=bytearray)
    name: str = ""
    text: bytearray = field(default_factory=bytearray)
    file: IO[bytes] | None = None


class _Form:
    """Writes each file to the disk as it arrives. Starlette's own reader would keep thousands of
    small files in memory, and has no limit on their size."""

    def __init__(self, upload: Upload, limits: Limits) -> None:
        self._upload, self._limits = upload, limits
        self._part = _Part()
        self._file_bytes = self._field_bytes = 0
        self.files = 0
        self.has_table = self.is_whole = False
        self.fields: dict[str, list[str]] = {}

    def parser(self, boundary: bytes) -> MultipartParser:
        def header(data: bytes, start: int, end: int) -> None:
            self._part.headers += data[start:end]

        def end() -> None:
            self.is_whole = True

        return MultipartParser(
            boundary,
            {
                "on_header_field": header,
                "on_header_value": header,
                "on_header_end": lambda: self._part.headers.extend(b"\n"),
                "on_headers_finished": self._begin_part,
                "on_part_data": self._add,
                "on_part_end": self._end_part,
                "on_end": end,
            },
        )

    def _begin_part(self) -> None:
        part = self._part
        found = re.search(rb"(?im)^content-disposition(.*)$", part.headers)
        about = parse_options_header(bytes(found[1]) if found else b"")[1]
        part.name = _text(about.get(b"name", b"")).replace("-", "_")
        if not (file_name := _file_name(about.get(b"filename", b""))):
            self._count_field(len(part.headers) + 1)
        elif part.name == "files":
            self.files += 1
            self._limits.check(self.files, self._file_bytes)
            part.file = created(self._upload.files, file_name)
        elif part.name == "metadata" and not self.has_table:
            self.has_table = True
            part.file = created(self._upload.table, re.split(r"[/\\]", file_name)[-1])
        else:
            raise UsageError("Send each file in a field named files, and one table as metadata.")

    def _count_field(self, size: int) -> None:
        self._field_bytes += size
        if self._field_bytes > MOST_REQUEST_BYTES:
            raise UsageError(f"A form's options hold at most {MOST_REQUEST_BYTES:,} bytes.")

    def _add(self, data: bytes, start: int, end: int) -> None:
        if self._part.file is None:
            self._count_field(end - start)
            self._part.text += data[start:end]
        else:
            self._file_bytes += end - start
            self._limits.check(self.files, self._file_bytes)
            self._part.file.write(data[start:end])

    def _end_part(self) -> None:
        self.close()
        part, self._part = self._part, _Part()
        if part.text and part.name in ("files", "metadata"):
            raise UsageError(f"The field {part.name} takes a file with its name, and not text.")
        if part.text:
            self.fields.setdefault(part.name, []).append(_text(bytes(part.text)))

    def close(self) -> None:
        if self._part.file is not None:
            self._part.file.close()


async def receive(request: Request, folder: Path, options: Serve) -> tuple[Upload, dict[str, Any]]:
    """Returns the files, which are put in `folder`, and the options for their load."""
    upload, limits = Upload(folder), Limits.of(options)
    kind, about = parse_options_header(request.headers.get("content-type"))
    if kind != b"multipart/form-data" or not about.get(b"boundary"):
        raise UsageError(_SEND_A_FORM)
    wrapping = MOST_REQUEST_BYTES + _HEAD_BYTES * (limits.files + 1)
    limits.check(0, int(request.headers.get("content-length", 0)) - wrapping)
    form, received = _Form(upload, limits), 0
    try:
        parser = form.parser(about[b"boundary"])
        async for piece in request.stream():
            received += len(piece)
            limits.check(0, received - wrapping)
            parser.write(piece)
    except FormParserError as error:
        raise UsageError(f"The form cannot be read. {_SEND_A_FORM}") from error
    except OSError as error:
        raise UsageError(f"The upload cannot be stored: {error.strerror}.") from error
    finally:
        form.close()
    if not form.is_whole:
        raise UsageError("The form was cut short, so nothing was stored. Send it again.")
    if not (form.files or form.has_table):
        raise UsageError(f"The form has no file. {_SEND_A_FORM}")
    origin, table = _as_folder(_taken(form.fields, "folder")), _taken(form.fields, "metadata_file")
    if table and form.has_table:
        raise UsageError("Give one table: as metadata, or by its name as metadata_file.")
    return Upload(folder, origin, table or None), _load_options(form.fields)
