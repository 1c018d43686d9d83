"""Finds the files that list a text's speakers: those loaded with it, and those beside it.

No include is followed, so a file cannot make a load read another.
"""

import os
import re
from collections import ChainMap
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary

from colldb.errors import DataError
from colldb.readers.decoding import start_of
from colldb.readers.files import InputFile, Load, format_by_extension
from colldb.readers.tei.markup import START, events
from colldb.readers.tei.people import DESCRIPTIONS, People, tree_of

_SIGN = re.compile(r"<(?:\w+:)?(?:teiCorpus|particDesc|listPerson|listOrg|person)[\s>]")
_SPOKEN = ("u", "sp", "speech", "w")


def _list_in(file: InputFile, encoding: str) -> People | None:
    """None for a text, whose speakers are its own."""
    if not _SIGN.search(start_of(file.uncounted(), encoding)):
        return None
    people, remaining = People(), events(file.uncounted(), encoding)
    for kind, name, attributes in remaining:
        if kind == START and name in _SPOKEN:
            return None
        if kind == START and name in DESCRIPTIONS:
            people.read(tree_of(name, attributes, remaining))
    return people


def _place(file: InputFile) -> Path:
    return Path(os.path.abspath(file.label))  # noqa: PTH100 (links stay)


class _Lists:
    """Those of one load, by the folder whose texts they describe."""

    def __init__(self, files: list[InputFile], text: InputFile, encoding: str) -> None:
        """One `text` is being read, and so is not opened again."""
        self._encoding = encoding
        self._seen = set(map(_place, files))
        self._searched: set[Path] = set()
        self._by_folder: dict[Path, list[People]] = {}
        others = [file for file in files if file.format == "tei" and file.label != text.label]
        found = {_place(text): None} | {_place(file): _list_in(file, encoding) for file in others}
        with_texts = {up for place, people in found.items() if not people for up in place.parents}
        for place, people in found.items():
            if people:
                folder = next((up for up in place.parents if up in with_texts), place.parent)
                self._by_folder.setdefault(folder, []).append(people)

    def of(self, text: InputFile) -> list[People]:
        """The nearest first."""
        place = _place(text)
        if text.path and place.parent not in self._searched:
            self._searched.add(place.parent)
            with suppress(OSError):
                self._search(place.parent)
        return [people for up in place.parents for people in self._by_folder.get(up, ())]

    def _search(self, folder: Path) -> None:
        for path in sorted(set(folder.iterdir()) - self._seen):
            is_xml = format_by_extension(path.name) == "tei" and not path.name.startswith(".")
            if is_xml and path.is_file() and not path.is_symlink():
                with suppress(DataError):  # nobody asked for this file
                    if people := _list_in(InputFile.at(path, ""), self._encoding):
                        self._by_folder.setdefault(folder, []).append(people)


_OF_LOADS: WeakKeyDictionary[Load, _Lists] = WeakKeyDictionary()


def for_text(file: InputFile, encoding: str) -> People:
    load = file.load or Load([file])
    if load not in _OF_LOADS:
        _OF_LOADS[load] = _Lists(load.files, file, encoding)
    lists, merged = _OF_LOADS[load].of(file), People()
    merged.persons = ChainMap(*(people.persons for people in lists))
    merged.organisations = ChainMap(*(people.organisations for people in lists))
    return merged
