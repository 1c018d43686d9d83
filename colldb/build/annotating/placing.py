"""Has codes follow their words into the documents that replace theirs, or refuses the load."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import regex

from colldb.build.annotating import changing
from colldb.build.annotating.aligning import Versions
from colldb.build.annotating.changing import Attributes
from colldb.build.annotating.lines import Extent
from colldb.errors import DataError, flag
from colldb.runtime.progress import counted, notice, stage
from colldb.store import codes, languages
from colldb.store.session import Session
from colldb.text.stream import Numbers, running_total, runs

_MOST_NAMED = 50  # codes in a refusal
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
# Texts are compared by these parts of words, on which all word rules agree.
_PART = regex.compile(rf"(?V1)[{_UNSPACED}]|[[\pL\pM]--[{_UNSPACED}ʼ]]+|\pN+")
_MARKED_UP = """
SELECT kind, document FROM stored_regions JOIN catalogue USING (document_id)
WHERE document_id >= $first AND lower(kind) IN (SELECT lower(unnest($kinds))) LIMIT 1
"""
_SUCCESSORS = """
document_id >= $first AND (
    document IN (SELECT document FROM replaced)
    OR coalesce(source, '') IN (SELECT coalesce(source, '') FROM replaced)
)
"""
_TERMS = "SELECT term_id, term FROM terms WHERE term_id IN (FROM used)"


@dataclass(slots=True, eq=False)
class _Document:
    number: int
    name: str
    source: str | None
    metadata: str | None
    words: Numbers
    codes: list[dict[str, Any]]

    @property
    def is_part_of_a_file(self) -> bool:
        return self.name.startswith(f"{self.source}#")


class _Lost(NamedTuple):
    document: _Document
    code: dict[str, Any]


def place_codes(session: Session, first_document: int) -> None:
    """At the end of a load, put back the codes that `documents.remove` has set aside."""
    if not (kinds := codes.kinds(session)):
        return
    for side in languages.each(session):
        for kind, document in side.rows(_MARKED_UP, first=first_document, kinds=kinds):
            raise DataError(
                f"Nothing was loaded, as {document} marks regions of the kind {kind}, which holds "
                "your codes. To give them another kind, export them with kwic "
                f"{flag('lengths')} {flag('show')}, take '{kind}.' off the columns' names, and "
                f"annotate that table. Then remove {kind} with {flag('drop')}."
            )
    old, new = {}, {}
    for schema, texts in codes.take_back(session).items():
        with session.showing("replaced", texts.select(["document", "source"])):
            successors = codes.texts(session.in_schema(schema), _SUCCESSORS, first=first_document)
        old[schema], new[schema] = _documents(texts), _documents(successors)
    if len(old) > 1:
        _describe_by_all_sides(old)
        _describe_by_all_sides(new)
    placed = sum(
        _Placing(session.in_schema(schema), old[schema], new[schema], may_widen=False).store()
        for schema in old
        if any(document.codes for document in old[schema])
    )
    if placed:
        notice(f"{counted(placed, 'code')} kept in the new text.")


def _describe_by_all_sides(sides: dict[str, list[_Document]]) -> None:
    """Translation units that share one side may differ in another."""
    hashes: dict[int, int] = defaultdict(int)
    for schema, documents in sides.items():
        for document in documents:
            hashes[document.number] ^= hash((schema, document.words.tobytes()))
    for documents in sides.values():
        for document in documents:
            document.metadata = f"{document.metadata} {hashes[document.number]}"


@contextmanager
def codes_following(session: Session) -> Iterator[None]:
    """For a change that cuts the same documents into other words."""
    if not codes.kinds(session):
        yield
        return
    old = codes.texts(session, codes.CODED)
    codes.delete(session, "true")
    yield
    with session.showing("coded_documents", old.select(["document_id"])):
        new = codes.texts(session, "document_id IN (FROM coded_documents)")
    _Placing(session, _documents(old), _documents(new), may_widen=True).store()


def _documents(texts: pa.Table) -> list[_Document]:
    lists = texts["words"].combine_chunks()
    words, ends = lists.flatten().to_numpy(), running_total(lists.value_lengths().to_numpy())
    columns = ("document_id", "document", "source", "metadata", "codes")
    rows = zip(*(texts[name].to_pylist() for name in columns), strict=True)
    return [
        _Document(number, name, source, metadata, words[ends[i] : ends[i + 1]], own)
        for i, (number, name, source, metadata, own) in enumerate(rows)
    ]


def _groups(
    old: list[_Document], new: list[_Document]
) -> list[tuple[list[_Document], list[_Document]]]:
    """Old documents with codes, and those in which their words are sought. A file or a keyed row
    is known by its name. The parts of a file may be numbered anew, and so are taken together."""
    free = {document.name: document for document in new}
    groups = []
    files: dict[str | None, tuple[list[_Document], list[_Document]]] = defaultdict(lambda: ([], []))
    for document in old:
        if document.name in free and not document.is_part_of_a_file:
            groups.append(([document], [free.pop(document.name)]))
        else:
            files[document.source][0].append(document)
    for document in free.values():
        files[document.source][1].append(document)
    return [group for group in (*groups, *files.values()) if any(d.codes for d in group[0])]


def _twins(old: list[_Document], new: list[_Document]) -> dict[_Document, _Document]:
    """The documents that are plainly the same in both versions, wherever they now stand."""

    def described(document: _Document) -> Hashable:
        return document.words.tobytes(), document.metadata, re.sub(r"#\d+$", "", document.name)

    def alone(documents: list[_Document], by: Callable[[_Document], Hashable]) -> dict[Any, Any]:
        alike = defaultdict(list)
        for document in documents:
            alike[by(document)].append(document)
        return {value: found[0] for value, found in alike.items() if len(found) == 1}

    twins: dict[_Document, _Document] = {}
    for by in (described, lambda document: document.words.tobytes()):
        before, after = alone(old, by), alone(new, by)
        twins |= {before[value]: after[value] for value in before.keys() & after.keys()}
    return twins


class _Text:
    """Some documents in a row, as the parts of their words."""

    def __init__(self, words: Sequence[Numbers], parts: Numbers, offsets: Numbers) -> None:
        """A word's parts are `parts[offsets[word] : offsets[word + 1]]`. A negative number stands
        for a whole document, and is a part of its own."""
        self.first_words = running_total(np.array([len(each) for each in words], np.int64))
        ids = np.concatenate([np.zeros(0, np.int64), *words])
        known = np.maximum(ids, 0)
        sizes = np.where(ids < 0, 1, offsets[known + 1] - offsets[known])
        self.first_parts = running_total(sizes)
        self.parts = np.append(parts, 0)[runs(offsets[known], sizes)]
        self.parts[self.first_parts[:-1][ids < 0]] = len(parts) - ids[ids < 0]
        self.starts = self.first_parts[self.first_words]


class _Placing:
    def __init__(
        self, session: Session, old: list[_Document], new: list[_Document], *, may_widen: bool
    ) -> None:
        """If it `may_widen`, a code that holds part of a new word takes all of it."""
        self._session, self._may_widen = session, may_widen
        self._old, self._new = old, new
        self._placed: dict[str, dict[Extent, Attributes]] = defaultdict(dict)
        self._lost: list[_Lost] = []
        used = np.unique(np.concatenate([[0], *(d.words for d in (*self._old, *self._new))]))
        with session.showing("used", pa.table({"term_id": used})):
            self._terms = dict(sorted(session.rows(_TERMS)))
        numbers: dict[str, int] = {}
        sizes, parts = np.zeros(used[-1] + 1, np.int64), []
        for term_id, term in self._terms.items():
            own = _PART.findall(unicodedata.normalize("NFKC", term).casefold()) or [term]
            sizes[term_id] = len(own)
            parts += [numbers.setdefault(part, len(numbers)) for part in own]
        self._parts, self._offsets = np.array(parts, np.int64), running_total(sizes)

    def store(self) -> int:
        for old, new in stage("Placing codes", _groups(self._old, self._new)):
            self._follow(old, new)
        if self._lost:
            raise self._refusal()
        for kind, placed in self._placed.items():
            changing.insert(self._session, kind, placed)
        return sum(map(len, self._placed.values()))

    def _follow(self, old: list[_Document], new: list[_Document]) -> None:
        twins = _twins(old, new)
        stand_ins = {}
        for number, (one, other) in enumerate(twins.items(), 1):
            stand_ins[one] = stand_ins[other] = np.array([-number])
            for code in one.codes:
                self._put(one, code, (other.number, code["position"], code["length"]))
        if not any(document.codes and document not in twins for document in old):
            return
        before, after = (
            _Text([stand_ins.get(d, d.words) for d in version], self._parts, self._offsets)
            for version in (old, new)
        )
        versions = Versions(before.parts, after.parts, before.starts, after.starts)
        for document, origin in zip(old, before.first_words.tolist(), strict=False):
            for code in () if document in twins else document.codes:
                word = origin + code["position"] - 1
                start, end = before.first_parts[[word, word + code["length"]]].tolist()
                found = versions.find(start, end - start)
                extent = None if found is None else self._extent(after, new, found, end - start)
                self._put(document, code, extent)

    def _extent(self, text: _Text, new: list[_Document], start: int, size: int) -> Extent | None:
        """Of some parts, if they are whole words of one document."""
        first = int(np.searchsorted(text.first_parts, start, "right")) - 1
        end = int(np.searchsorted(text.first_parts, start + size))
        at = int(np.searchsorted(text.first_words, first, "right")) - 1
        is_whole = text.first_parts[end] - text.first_parts[first] == size
        if end > text.first_words[at + 1] or not (is_whole or self._may_widen):
            return None
        return new[at].number, first - int(text.first_words[at]) + 1, end - first

    def _put(self, document: _Document, code: dict[str, Any], extent: Extent | None) -> None:
        if extent is None or extent in self._placed[code["kind"]]:
            self._lost.append(_Lost(document, code))
        else:
            self._placed[code["kind"]][extent] = dict(code["attributes"] or ())

    def _refusal(self) -> DataError:
        """Lists the codes of one kind, as a table that `annotate` takes."""
        kind = min(code["kind"] for _, code in self._lost)
        own = [lost for lost in self._lost if lost.code["kind"] == kind]
        own.sort(key=lambda lost: (lost.document.number, lost.code["position"]))
        names = list(dict.fromkeys(n for _, code in own for n, _ in code["attributes"] or ()))
        table = csv.writer(text := io.StringIO(), lineterminator="\n")
        table.writerow(["document", "position", "length", "coded_words", *names])
        for document, code in own[:_MOST_NAMED]:
            position, length = code["position"], code["length"]
            words = document.words[position - 1 : position - 1 + min(length, 12)].tolist()
            values = map(dict(code["attributes"] or ()).get, names)
            spelt = " ".join(self._terms[word] for word in words)
            table.writerow([document.name, position, length, spelt, *values])
        which = (
            "Here they are" if len(own[:_MOST_NAMED]) == len(self._lost) else "Here are the first"
        )
        return DataError(
            f"Nothing was loaded, as {counted(len(self._lost), 'code')} cannot be placed: the coded "
            "words are gone from the new text, or it is not sure which they are. "
            f"{which}, of the kind {kind}:\n{text.getvalue()}"
            "Mend the text; or save these lines as lost.csv, take their codes off, and load again: "
            f"colldb annotate DB {kind} lost.csv --drop{languages.in_a_command(self._session)}"
        )
