"""Sets and clears codes, with no pass over the text."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import pyarrow as pa

from colldb.build import counts, merging, subcorpora
from colldb.build.annotating import lines
from colldb.build.annotating.lines import Extent, as_table
from colldb.errors import UsageError, unknown
from colldb.query import regions
from colldb.query.columns import is_subcorpus
from colldb.readers.grids import key
from colldb.runtime.progress import counted, notice
from colldb.store import codes, languages, vectors
from colldb.store.executor import SqlExecutor
from colldb.store.regions import MAX_ATTRIBUTES
from colldb.store.session import Session
from colldb.text.stream import strings

Attributes = dict[str, str]

_NAME = re.compile(r"[^\W\d]\w{0,63}")
_IN_ALL_TEXT = ("s", "p", "sentence", "phrase", "document", "match")
_DOCUMENTS = """
SELECT document, document_id, tokens FROM catalogue WHERE document IN (SELECT name FROM named)
"""
_HELD = """
SELECT document_id, position, length, attributes FROM stored_regions
WHERE kind = $kind AND document_id IN (SELECT unnest($ids))
"""
_CLEAR = """
DELETE FROM stored_regions AS r USING cleared AS c
WHERE r.kind = $kind AND r.document_id = c.document_id AND r.position = c.position
    AND r.length = c.length
"""


class Code(NamedTuple):
    document: str
    position: int
    length: int
    attributes: Mapping[str, str | None]  # None clears one, and those not named stay
    match: str | None = None  # what must stand there


def kind_for_codes(session: Session, name: str) -> str:
    """The kind as it is stored, or will be. Refuses one that cannot hold codes."""
    held = codes.kinds(session)
    if found := [kind for kind in held if kind.lower() == str(name).lower()]:
        return found[0]
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise UsageError(
            f"A kind is named by one word of letters, digits and _, such as code, and not {name!r}."
        )
    if is_subcorpus(session, name):
        raise UsageError(f"{name} is the name of a subcorpus. Give the codes another kind.")
    sides = languages.each(session)
    if name.lower() in _IN_ALL_TEXT or any(regions.find_kind(side, name) for side in sides):
        raise UsageError(
            f"The kind {name} comes from the text itself, and holds no codes. "
            f"Name another, such as {held[0] if held else 'my_' + name}."
        )
    return name


def attribute_name(written: str) -> str:
    """One word, so that a query can name it."""
    return re.sub(r"[\s\x00-/:-@\[-^`{-~]+", "_", key(written)).strip("_")


def documents_named(session: Session, names: Iterable[str]) -> dict[str, tuple[int, int]]:
    """The id and the size of each that there is."""
    with session.showing("named", pa.table({"name": strings([*set(names)])})):
        return {name: (number, size) for name, number, size in session.rows(_DOCUMENTS)}


def held_in(session: Session, kind: str, ids: Iterable[int]) -> dict[Extent, Attributes]:
    """The codes of some documents."""
    rows = session.rows(_HELD, kind=kind, ids=[0, *set(ids)])
    return {(number, first, size): attributes or {} for number, first, size, attributes in rows}


def set_codes(session: Session, kind: str, given: Iterable[Code]) -> None:
    """Change some attributes. A code that is left with none goes."""
    kind, given = kind_for_codes(session, kind), list(given)
    known = documents_named(session, (code.document for code in given))
    held = held_in(session, kind, (number for number, _ in known.values()))
    changes: dict[Extent, Attributes | None] = {}
    for document, position, length, attributes, _ in given:
        if document not in known:
            raise unknown("document", document, [])
        number, size = known[document]
        if position < 1 or length < 1 or position + length - 1 > size:
            raise UsageError(
                f"{document} has {size:,} tokens, and so no {length} from position {position} on."
            )
        named = {attribute_name(name): (value or "").strip() for name, value in attributes.items()}
        if "" in named:
            raise UsageError("A code's attribute needs a name, such as use.")
        extent = number, position, length
        merged = (changes.get(extent, held.get(extent)) or {}) | named
        changes[extent] = {name: value for name, value in merged.items() if value} or None
    stated = [code for code in given if code.match]
    extents = [(known[code.document][0], code.position, code.length) for code in stated]
    for code, line in zip(stated, lines.at(session, extents), strict=True):
        if not lines.is_same(code.match or "", line.match):
            raise UsageError(
                f"{code.document} has {line.match!r} at position {code.position}, and not "
                f"{code.match!r}. Its text may have changed: search again."
            )
    write(session, kind, {at: new for at, new in changes.items() if new != held.get(at)})


def write(session: Session, kind: str, changes: Mapping[Extent, Attributes | None]) -> None:
    """Give each code all its attributes, or with None remove it. What depends on them follows."""
    if not changes:
        return
    with session.showing("cleared", as_table(changes)):
        session.run(_CLEAR, kind=kind)
    insert(session, kind, {at: new for at, new in changes.items() if new is not None})
    if len(regions.attributes(session, kind)) > MAX_ATTRIBUTES:
        raise UsageError(f"At most {MAX_ATTRIBUTES:,} attributes may describe one kind.")
    follow(session, kind)


def insert(session: Session, kind: str, new: Mapping[Extent, Attributes]) -> None:
    in_order = sorted(new)
    values = [[*new[extent].items()] or None for extent in in_order]
    rows = (
        as_table(in_order)
        .append_column("kind", strings([kind] * len(new)))
        .append_column("depth", pa.array([0] * len(new), pa.int32()))
        .append_column("attributes", pa.array(values, pa.map_(pa.string(), pa.string())))
    )
    session.insert("stored_regions", rows)


def follow(session: Session, kind: str) -> None:
    """Once a kind's codes have changed, renew the layers and stored counts that name it."""
    record_kind(session, kind)
    names = _leading_to(session, kind)
    if names != [kind]:
        subcorpora.follow(session, has_views=False)  # `documents` has no column for such a one
    rounds = [json.loads(text) for (text,) in session.rows("SELECT rounds FROM merged_layers")]
    if moves_units := _mentions(rounds, names):
        merging.merge_again(session)
    stored = counts.counted_from_text(session).items()
    stale = [name for name, options in stored if moves_units or _mentions(options.given(), names)]
    counts.count_again(session, only=stale)
    if moves_units or _mentions(vectors.made_with(session.settings()), names):
        vectors.mark_stale(session)
    session.mark_changed()


def record_kind(session: Session, kind: str) -> None:
    """A kind is one of codes for as long as it has any."""
    first = "FROM stored_regions WHERE kind = $kind LIMIT 1"
    is_used = any(side.rows(first, kind=kind) for side in languages.each(session))
    others = [name for name in codes.kinds(session) if name != kind]
    codes.record_kinds(session, [*others, kind] if is_used else others)


def drop_codes_of(session: Session, document_ids: pa.Table) -> None:
    """Before documents are removed for good, in all languages."""
    with session.showing("uncoded", document_ids):
        sides = languages.each(session)
        gone = sum(codes.delete(side, "document_id IN (FROM uncoded)") for side in sides)
    if gone:
        notice(f"{counted(gone, 'code')} went with the removed text.")
        for kind in codes.kinds(session):
            record_kind(session, kind)


def _leading_to(executor: SqlExecutor, kind: str) -> list[str]:
    """The kind, and the named subcorpora that rest on it."""
    names, waiting = [kind], dict(executor.rows("SELECT name, condition FROM named_subcorpora"))
    while found := [name for name, condition in waiting.items() if _mentions(condition, names)]:
        names += found
        waiting = {name: waiting[name] for name in waiting.keys() - set(found)}
    return names


def _mentions(value: object, names: list[str]) -> bool:
    if isinstance(value, dict):
        value = [*value.values()]
    if isinstance(value, list | tuple):
        return any(_mentions(part, names) for part in value)
    pattern = rf"(?i)(?<!\w)({'|'.join(map(re.escape, names))})(?!\w)"
    return isinstance(value, str) and bool(re.search(pattern, value))
