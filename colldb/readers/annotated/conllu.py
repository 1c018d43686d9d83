"""CoNLL-U and CoNLL-U Plus: syntactic words, their annotations, and contractions as written."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from colldb.errors import bad_line
from colldb.readers.annotated import columns, comments
from colldb.readers.decoding import lines
from colldb.readers.files import InputFile
from colldb.readers.piece import Collector, Piece
from colldb.readers.settings import Settings
from colldb.text.given import Tokens
from colldb.text.stream import ATTRIBUTE

_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:[\s_]+id\s*=\s*(.*))?", re.IGNORECASE)
_METADATA = re.compile(r"#\s*meta::(\S+)\s*=\s*(.*)")
_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)", re.IGNORECASE)
_TEN = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")
_EMPTY_NODE = re.compile(r"\d+\.\d+")
_NO_VALUE = frozenset(("_", ""))
_NUMBERS = {str(number): number for number in range(1000)}


class _Declared:
    """The columns that a CoNLL-U Plus file names."""

    def __init__(self, file: InputFile, number: int, declaration: str) -> None:
        names = columns.declared(file, number, declaration)
        if "form" not in names:
            problem = "global.columns has no FORM, so the file holds no words. Add that column."
            raise bad_line(file, number, problem)
        if len(set(names)) < len(names):
            raise bad_line(file, number, "global.columns names a column twice. Rename one.")
        own = columns.places(["" if name in _TEN else name for name in names])
        further = {name: place for name, place in own.items() if name.startswith(ATTRIBUTE)}
        self.further = [name.removeprefix(ATTRIBUTE) for name in further]
        found = {name: place for place, name in enumerate(names)}
        found.setdefault("xpos", own.get("pos", -1))
        self.places = [*(found.get(name, -1) for name in _TEN), *further.values()]
        self.width, self.is_usual = len(names), tuple(names) == _TEN

    def is_token(self, line: str) -> bool:
        """Of a line that starts with #, which may be a word where the ID does not come first."""
        fields = line.split("\t")
        return self.places[0] != 0 and len(fields) == self.width and " " not in fields[0]

    def arranged(self, fields: list[str], next_id: int) -> list[str]:
        """CoNLL-U's ten fields, and then the further ones."""
        fields.append("_")  # stands for those that the file lacks
        found = [fields[place] for place in self.places]
        if self.places[0] < 0:
            found[0] = str(next_id)
        return found


class _Sentence:
    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.further: Sequence[str] = ()  # the names of the fields after the tenth
        self.words: list[list[str]] = []
        self.lines: list[int] = []
        self.ranges: list[tuple[int, int, list[str]]] = []
        self.comments: list[str] = []
        self.regions = comments.Regions()

    def move_to(self, tokens: Tokens) -> None:
        if not self.words:
            return
        _, forms, lemmas, upos, xpos, feats, heads, relations, _, notes, *further = zip(
            *self.words, strict=True
        )
        self.regions.open_sentence(tokens, self.comments)
        for place, note in enumerate(notes):
            if "NewPar=Yes" in note and place:
                tokens.mark(comments.new_paragraph({}), len(tokens) + place)
        spaces = ["" if columns.is_tight(note) else " " for note in notes]
        covered = 0
        for first, last, fields in self.ranges:
            if 1 <= first <= last <= len(forms):
                if "".join(forms[first - 1 : last]) == fields[1]:  # do + n't, but not de + le
                    spaces[first - 1 : last] = [""] * (last - first + 1)
                spaces[last - 1] = "" if columns.is_tight(fields[9]) else " "
                if first > covered and fields[1].strip() not in _NO_VALUE:
                    start, size = len(tokens) + first - 1, last - first + 1
                    tokens.contractions.append((start, size, fields[1]))
                    covered = last
        tags: Sequence[str] = upos
        if not _NO_VALUE.isdisjoint(upos):
            tags = [x if u in _NO_VALUE else u for u, x in zip(upos, xpos, strict=True)]
        attributes: dict[str, Sequence[str | None]] = {"upos": upos, "xpos": xpos, "feats": feats}
        for name, values in zip(self.further, further, strict=True):
            attributes[name] = [None if value == "*" else value for value in values]
        tokens.add(
            forms,
            lemma=_given(lemmas),
            pos=_given(tags),
            relation=_given(relations),
            head=self._offsets(heads),
            space=spaces,
            attributes=attributes,
        )
        self.words, self.lines, self.ranges = [], [], []

    def _offsets(self, heads: Sequence[str]) -> list[int]:
        numbers = [_NUMBERS.get(head, -1) for head in heads]
        if min(numbers) >= 0 and max(numbers) <= len(heads):  # as nearly always
            return [number - place if number else 0 for place, number in enumerate(numbers, 1)]
        return [self._offset(place, head) for place, head in enumerate(heads, 1)]

    def _offset(self, place: int, head: str) -> int:
        if head in ("_", "0", ""):
            return 0
        if not head.isdecimal() or len(head) > 9 or int(head) > len(self.words):
            problem = f"HEAD is {head!r}, but it must be 0, _ or the ID of a word in the sentence."
            raise bad_line(self.file, self.lines[place - 1], problem)
        return int(head) - place


def _given(fields: Sequence[str]) -> Sequence[str | None]:
    if _NO_VALUE.isdisjoint(fields):
        return fields
    return [None if field in _NO_VALUE else field for field in fields]


def _wrong_width(width: int, declared: _Declared | None) -> str:
    if declared:
        return (
            f"global.columns names {declared.width} fields with tabs between, and this has {width}."
        )
    return (
        f"a CoNLL-U line has 10 fields with tabs between, and this has {width}. Other columns "
        "need a first line that names them: # global.columns = ID FORM UPOS"
    )


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    out, sentence, is_open = Collector(file.name), _Sentence(file), False
    declared, width = None, len(_TEN)
    said: list[str] = []  # the comments before the next sentence
    for number, raw in enumerate(chain(lines(file, settings.encoding), [""]), 1):
        line = raw.strip("\ufeff \t")  # files that were joined have byte-order marks inside
        if not line or (line[0] == "#" and not (declared and declared.is_token(line))):
            if not line or _NEW_DOCUMENT.match(line):
                sentence.move_to(out.tokens)
                yield from out.if_full()
            if found := _NEW_DOCUMENT.match(line):
                if is_open:
                    out.close_document()
                out.open_document(found[1])
                is_open, sentence.regions = True, comments.Regions()
            elif found := _METADATA.match(line):
                out.metadata[found[1]] = found[2]
            elif found := _COLUMNS.match(line):
                sentence.move_to(out.tokens)
                declared = _Declared(file, number, found[1])
                width, sentence.further = declared.width, declared.further
            elif line:
                said.append(line)
            continue
        fields = line.split("\t")
        if len(fields) != width:
            raise bad_line(file, number, _wrong_width(len(fields), declared))
        if declared and not declared.is_usual:
            fields = declared.arranged(fields, len(sentence.words) + 1)
        is_open = True
        is_next = _NUMBERS.get(fields[0]) == len(sentence.words) + 1
        if not is_next and (fields[0] == "1" or fields[0].startswith("1-")):
            sentence.move_to(out.tokens)  # the blank line before it may be missing
        if is_next or fields[0] == str(len(sentence.words) + 1):
            if not sentence.words:
                sentence.comments, said = said, []
            sentence.words.append(fields)
            sentence.lines.append(number)
        elif found := _RANGE.fullmatch(fields[0]):
            sentence.ranges.append((int(found[1]), int(found[2]), fields))
        elif not _EMPTY_NODE.fullmatch(fields[0]):
            problem = f"the ID should be {len(sentence.words) + 1}, and is {fields[0][:20]!r}."
            raise bad_line(file, number, problem)
    out.close_document()
    yield from out.rest()
