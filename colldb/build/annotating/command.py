"""`annotate`: brings the coded lines of a concordance back, as regions."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from colldb.build.annotating import changing, lines, spreadsheets
from colldb.build.annotating.changing import Attributes, attribute_name
from colldb.build.annotating.lines import Extent
from colldb.build.annotating.table import Row, is_of_kwic, rows_of
from colldb.errors import DataError, UsageError, flag, unknown
from colldb.query import regions
from colldb.query.columns import metadata_columns
from colldb.readers.grids import as_text, key
from colldb.runtime.progress import counted, notice, some
from colldb.store import codes, languages, subcorpora
from colldb.store.database import Database
from colldb.store.expressions import quoted
from colldb.store.session import Session
from colldb.text.stream import strings

_LONGEST_GUESS = 50  # tokens of a match that comes with no length
# A spreadsheet writes the key 007 as 7, and pandas 7 as 7.0.
_PLAINLY = r"regexp_replace(nfc_normalize(trim({})), '^0*(\d+)([.,]0)?$', '\1')"
_SPELT_OTHERWISE = f"""
SELECT name, document_id, tokens
FROM catalogue JOIN unmet ON {_PLAINLY.format("name")} = {_PLAINLY.format("document")}
QUALIFY count(*) OVER (PARTITION BY name) = 1
"""
_NEAR = "SELECT document FROM catalogue ORDER BY jaro_similarity(document, $name) DESC LIMIT 1"


@dataclass(frozen=True)
class AnnotateReport:
    """What `annotate` did to the codes of a kind."""

    kind: str
    added: int = 0
    changed: int = 0  # those that only gained an attribute included
    unchanged: int = 0
    removed: int = 0
    uncoded: int = 0  # rows that were passed over
    attributes: tuple[str, ...] = ()  # that the table gave

    def __str__(self) -> str:
        done = {"added": self.added, "changed": self.changed, "removed": self.removed}
        parts = [f"{verb} {counted(number, 'code')}" for verb, number in done.items() if number]
        text = f"{', '.join(parts).capitalize() or 'Nothing was changed'}."
        if self.unchanged:
            text += f" Already held: {self.unchanged:,}."
        if self.uncoded:
            text += f" Passed over {counted(self.uncoded, 'row')} with no code."
        if self.attributes and (self.added or self.changed):
            text += f" Their columns: {', '.join(f'{self.kind}.{a}' for a in self.attributes)}."
        return text


def annotate(
    database: Database,
    kind: str,
    table: Any = None,
    *,
    replace: bool = False,
    drop: bool = False,
    encoding: str = "utf-8",
) -> AnnotateReport:
    if drop and replace:
        raise UsageError(f"{flag('drop')} removes codes, so {flag('replace')} cannot apply.")
    if table is None and not drop:
        raise UsageError(f"Name a table of coded lines, or give {flag('drop')} to remove the kind.")
    rows = [] if table is None else rows_of(table, encoding)
    with database.writing() as session:
        kind = changing.kind_for_codes(session, kind)
        if not drop:
            return _add(session, kind, rows, replace)
        if kind not in codes.kinds(session):
            raise unknown("kind of codes", kind, codes.kinds(session))
        return _drop_kind(session, kind) if table is None else _drop_rows(session, kind, rows)


def _drop_kind(session: Session, kind: str) -> AnnotateReport:
    """In one language, as codes in the others are other work."""
    removed = session.value("DELETE FROM stored_regions WHERE kind = $kind", kind=kind)
    if removed:
        changing.follow(session, kind)
    for side in languages.each(session):
        if kind in regions.kinds(side):
            notice(f"The kind {kind} still has codes under {flag('lang', languages.own(side))}.")
    return AnnotateReport(kind, removed=removed)


def _drop_rows(session: Session, kind: str, rows: list[Row]) -> AnnotateReport:
    extents = set(_placed(session, rows))
    held = extents & changing.held_in(session, kind, (at[0] for at in extents)).keys()
    changing.write(session, kind, dict.fromkeys(held))
    return AnnotateReport(kind, removed=len(held), uncoded=len(extents - held))


def _add(session: Session, kind: str, rows: list[Row], replace: bool) -> AnnotateReport:
    columns, shown = _own_columns(session, kind, rows)
    coded: list[Row] = []
    blank: list[Row] = []
    for row in rows:
        (coded if not columns or any(map(row.cells.get, columns)) else blank).append(row)
    uncoded = len(blank)
    extents = _placed(session, coded)
    held = changing.held_in(session, kind, (at[0] for at in extents))
    by_document: dict[int, dict[Extent, Attributes]] = defaultdict(dict)
    for extent, own in held.items():
        by_document[extent[0]][extent] = own
    given: dict[Extent, Attributes] = {}
    first_rows: dict[Extent, Row] = {}
    for row, extent in zip(coded, extents, strict=True):
        cells = {name: row.cells[c] for c, name in columns.items() if c in row.cells}
        if shown and extent not in held:
            borrowed = _of_another_code(cells, shown, extent[1], by_document[extent[0]])
            cells |= dict.fromkeys(borrowed, "")
            if not any(cells.values()):
                uncoded += 1
                continue
        known, earlier = given.setdefault(extent, {}), first_rows.setdefault(extent, row)
        for name, value in cells.items():
            if value and known.get(name) and known[name] != value:
                raise row.fault(
                    f"its {name} is {value!r}, but {earlier.sheet.place(earlier.line)} has "
                    f"{known[name]!r} for the same words. Keep one, or give each coder a column."
                )
            known[name] = value or known.get(name, "")
    changes = _changes(held, given, first_rows, replace)
    if replace:
        _point_out_emptied(session, kind, blank, columns)
    changing.write(session, kind, changes)
    added = len(changes.keys() - held.keys())
    filled = (name for column, name in columns.items() if any(r.cells.get(column) for r in coded))
    numbers = added, len(changes) - added, len(given) - len(changes)
    return AnnotateReport(kind, *numbers, uncoded=uncoded, attributes=tuple(filled))


def _point_out_emptied(
    session: Session, kind: str, blank: list[Row], columns: dict[str, str]
) -> None:
    """An empty row removes no code, as it may be one that this coder has yet to reach."""
    with suppress(DataError):  # such rows need not be right
        extents = set(_placed(session, blank))
        held = changing.held_in(session, kind, (at[0] for at in extents))
        if kept := sum(not held.get(at, {}).keys().isdisjoint(columns.values()) for at in extents):
            notice(
                f"Kept {counted(kept, 'code')} that this table leaves empty. To remove codes, give "
                f"a table of their rows and {flag('drop')}."
            )


def _changes(
    held: dict[Extent, Attributes],
    given: dict[Extent, Attributes],
    first_rows: dict[Extent, Row],
    replace: bool,
) -> dict[Extent, Attributes]:
    """The codes that are new or other, each with all its attributes."""
    changes = {}
    for extent, cells in given.items():
        old = held.get(extent, {})
        for name, value in cells.items():
            if name in old and spreadsheets.is_respelt(value, old[name]):
                cells[name] = old[name]
            elif value and name in old and not replace:
                raise first_rows[extent].fault(
                    f"its {name} is {value!r}, but the code that is held has {old[name]!r}. "
                    f"Give {flag('replace')} to change it; to keep both, rename the column."
                )
        merged = old | {name: value for name, value in cells.items() if value or replace}
        if (new := {name: value for name, value in merged.items() if value}) != held.get(extent):
            changes[extent] = new
    return changes


def _of_another_code(
    cells: Attributes, shown: set[str], position: int, held: dict[Extent, Attributes]
) -> list[str]:
    """The attributes that --show took from a code of the document which only overlaps a match."""
    around = [own for (_, at, size), own in held.items() if at <= position < at + size]
    return [name for name in shown if any(own.get(name) == cells.get(name) for own in around)]


def _own_columns(session: Session, kind: str, rows: list[Row]) -> tuple[dict[str, str], set[str]]:
    """The attribute that each of the user's columns gives; and those that came as KIND.ATTRIBUTE,
    which is how codes leave the database."""
    names = [n for n in dict.fromkeys(n for row in rows for n in row.cells) if not is_of_kwic(n)]
    if languages.listed(session) and "aligned" in names:
        names.remove("aligned")
    known, prefix = {key(str(each)) for each in regions.columns(session)}, f"{kind.lower()}."
    of_the_corpus = _shown_columns(session, names, rows)
    own, shown, others = {}, set(), []
    for name in names:
        if name in of_the_corpus:
            others.append(name)
        elif name.startswith(prefix):
            attribute = attribute_name(name.removeprefix(prefix))
            if attribute not in map(attribute_name, names):
                own[name] = attribute
                shown.add(attribute)
        elif "." in name and name in known:
            others.append(name)
        else:
            own[name] = attribute_name(name)
    if others:
        notice(f"Left out, as the corpus's own metadata: {some(others)}.")
    return own, shown


def _shown_columns(session: Session, names: list[str], rows: list[Row]) -> set[str]:
    """Those that are metadata or named subcorpora. A user's may have the name of one, but then has
    other values."""
    metadata, named = metadata_columns(session), subcorpora.listed(session)
    documents = {row.document for row in rows}
    known = _documents(session, documents) if metadata.keys() & names else {}
    shown = set()
    for name in names:
        if key(name) in named:
            filled = [cell for row in rows if (cell := row.cells.get(name))]
            if all(map(spreadsheets.is_truth_value, filled)):
                shown.add(name)
        elif name in metadata and _is_metadata(session, name, metadata[name], rows, known):
            shown.add(name)
    return shown


def _is_metadata(
    session: Session, name: str, kind: str, rows: list[Row], known: dict[str, tuple[int, int]]
) -> bool:
    """`known` are the rows' `_documents`."""
    query = f"SELECT document_id, {quoted(name)} FROM typed_metadata WHERE document_id IN $ids"
    values = dict(session.rows(query, ids=[0, *(number for number, _ in known.values())]))
    pairs = [
        (row.cells.get(name, ""), as_text(values.get(known[row.document][0])))
        for row in rows
        if row.document in known
    ]
    same = [spreadsheets.may_show(cell, value, kind) for cell, value in pairs if cell]
    return 2 * sum(same) > len(same) if same else not any(value for _, value in pairs)


def _placed(session: Session, rows: Sequence[Row]) -> list[Extent]:
    """Each row's extent, once it is known to hold the row's words."""
    known = _documents(session, {row.document for row in rows})
    extents, sizes = [], []
    for row in rows:
        if row.document not in known:
            near = session.value(_NEAR, name=row.document)
            raise row.fault(
                f"there is no document named {row.document[:200]!r}. Keep the names that kwic "
                f"gave{f', such as {near}' if near else ''}.{_if_converted(row.document)}"
                f"{_about_languages(session)}"
            )
        number, size = known[row.document]
        position = row.number("position")
        length = 1 if _has_match_alone(row) else row.number("length")
        if position + length - 1 > size:
            raise row.fault(
                f"{row.document} ends at position {size}, before "
                f"{row.quoted.match[:80] or 'this code'} does. {_export_again(session)}"
            )
        extents.append((number, position, length))
        sizes.append(size)
    waiting = [i for i, row in enumerate(rows) if any(row.quoted)]
    while waiting:
        found = zip(waiting, lines.at(session, [extents[i] for i in waiting]), strict=True)
        waiting = []
        for i, line in found:
            row, (number, position, length) = rows[i], extents[i]
            if _goes_on(row, line) and length < min(_LONGEST_GUESS, sizes[i] - position + 1):
                extents[i] = number, position, length + 1
                waiting.append(i)
            else:
                _check(session, row, position, line)
    return extents


def _documents(session: Session, names: set[str]) -> dict[str, tuple[int, int]]:
    known = changing.documents_named(session, names)
    if unmet := [*names - known.keys()]:
        with session.showing("unmet", pa.table({"name": strings(unmet)})):
            known |= {name: (number, size) for name, number, size in session.rows(_SPELT_OTHERWISE)}
    return known


def _has_match_alone(row: Row) -> bool:
    if "length" not in row.cells and not row.quoted.match:
        raise row.fault(f"it has no match, and no length. Export the lines with {flag('lengths')}.")
    return "length" not in row.cells


def _goes_on(row: Row, line: lines.Line) -> bool:
    """With no length, a code has as many words as its match."""
    wanted, found = lines.letters(row.quoted.match), lines.letters(line.match)
    return "length" not in row.cells and wanted != found and wanted.startswith(found)


def _check(session: Session, row: Row, position: int, line: lines.Line) -> None:
    given = row.quoted
    if given.match and not spreadsheets.may_show(given.match, line.match):
        raise row.fault(
            f"{row.document} has {line.match[:80]!r} at position {position}, and not "
            f"{given.match[:80]!r}. {_export_again(session)}{_if_converted(given.match)}"
        )
    if lines.has_other_context(given, line):
        raise row.fault(
            f"at position {position}, {row.document} reads {' '.join(filter(None, line))[:160]!r}, "
            f"which is not this row's context. {_export_again(session)} If the place is right, "
            "delete the columns left_context and right_context."
        )


def _if_converted(cell: str) -> str:
    if not spreadsheets.is_like_a_number(cell):
        return ""
    return (
        " A spreadsheet may have made a number or a date of it: import that column as text, or "
        "export the lines as .xlsx."
    )


def _export_again(session: Session) -> str:
    return (
        "If the text has changed, or the columns were sorted apart, export the lines again with "
        f"kwic {flag('lengths')}.{_about_languages(session)}"
    )


def _about_languages(session: Session) -> str:
    if own := languages.own(session):
        return f" This is the text in {own}; for another language, give {flag('lang')}."
    return ""
