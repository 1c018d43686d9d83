"""Elements in vertical and XML files: as documents with their metadata, and as regions."""

from collections.abc import Iterable, Mapping

from colldb.errors import DataError, flag
from colldb.readers.files import ALWAYS_EXPANDED, MAX_EXPANSION, InputFile
from colldb.readers.settings import Settings
from colldb.runtime.progress import some

MAX_FIELDS = 1000

Element = tuple[str, Mapping[str, str]]  # a name and attributes

TURN = "turn"
TURNS = ("u", "sp", "speech", TURN)
_KINDS = {"sentence": "s", "paragraph": "p"} | dict.fromkeys(TURNS, TURN)
_SPEAKERS = ("speaker", "speaker_id", "speaker_name", "spk", "name")  # where there is no `who`


def is_turn(name: str) -> bool:
    return name.lower() in TURNS


def own_attributes(attributes: Mapping[str, str]) -> dict[str, str]:
    """Without XML's declarations, and its prefix."""
    return {
        key.removeprefix("xml:"): value
        for key, value in attributes.items()
        if not key.startswith(("xmlns", "xsi:"))
    }


def names_in(who: str) -> list[str]:
    """Of `#ann #bob`, or `people.xml#ann`."""
    return [pointer.rpartition("#")[2] for pointer in who.split()]


def region(name: str, attributes: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """An element's kind of region, and that one's attributes."""
    kind, own = _KINDS.get(name.lower(), name), own_attributes(attributes)
    if kind == TURN:
        own = {key.lower() if key.lower() in ("who", *_SPEAKERS) else key: own[key] for key in own}
        named = (own[key].removeprefix("#") for key in _SPEAKERS if own.get(key))
        own["speaker"] = " ".join(names_in(own.pop("who", ""))) or next(named, "")
    return kind, own


def no_such_element(file: InputFile, tag: str, others: Iterable[str]) -> DataError:
    names = some([f"<{name}>" for name in others])
    fix = (
        f"Give {flag('document_tag')} one that it has ({names})"
        if names
        else f"Drop {flag('document_tag')}"
    )
    return DataError(f"{file} has no <{tag}> around its text. {fix}, or leave the file out.")


def report_outside(file: InputFile, settings: Settings) -> None:
    tag = settings.document_element()
    settings.hint("outside", f"Text outside any <{tag}> is left out, as in {file}.")


class Metadata:
    """Makes the metadata of one file's documents, within limits."""

    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._fields: set[str] = set()
        self._size = 0

    def of(self, elements: Iterable[Element]) -> dict[str, str]:
        """From a document's element, and then those around it. An outer attribute whose name is
        taken has its element's name before it: `text_id`."""
        found: dict[str, str] = {}
        for element, attributes in elements:
            self._size += len(element)
            for key, value in attributes.items():
                self._size += len(key) + len(value)
                if not key.startswith(("xmlns", "xsi:")):
                    name = key.removeprefix("xml:").lower()
                    found.setdefault(f"{element.lower()}_{name}" if name in found else name, value)
        self._fields.update(found)
        if len(self._fields) > MAX_FIELDS:
            raise DataError(
                f"{self._file} gives its documents more attributes than the limit of "
                f"{MAX_FIELDS:,}. Choose another element with {flag('document_tag')}."
            )
        if self._size > max(ALWAYS_EXPANDED, MAX_EXPANSION * self._file.size):
            raise DataError(
                f"{self._file} gives its documents metadata past the limit of {MAX_EXPANSION} "
                f"times its size. Choose a larger element with {flag('document_tag')}."
            )
        return found
