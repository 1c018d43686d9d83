"""Named inputs, and which of them a database does not hold yet."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import pyarrow as pa

from colldb.build import readings
from colldb.build.naming import stored_names
from colldb.errors import DataError, UsageError, flag
from colldb.options import Loading, Reading
from colldb.readers import READERS, databases, objects
from colldb.readers.files import InputFile, format_by_extension
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings
from colldb.readers.tables import records as tables
from colldb.runtime.progress import Advance, notice, some, stage
from colldb.store import documents, languages
from colldb.store.origins import Origin, place_of
from colldb.store.session import Session
from colldb.text.stream import strings

_RECORD = """
MERGE INTO sources USING arriving USING (source)
WHEN MATCHED THEN UPDATE SET digest = arriving.digest, whole = true
WHEN NOT MATCHED THEN INSERT (source, digest, whole) VALUES (arriving.source, arriving.digest, true)
"""
_WITHOUT_REGIONS = """
SELECT DISTINCT source FROM catalogue SEMI JOIN without_regions USING (document_id)
"""

# Of a source. Other options read one that is "alike" as it is held, and perhaps an "unproven" one.
State = Literal["new", "held", "alike", "unproven", "outdated"]


@dataclass(slots=True)
class Source:
    name: str
    label: str
    size: int
    digest: Callable[[], str]
    read: Callable[[Advance], Iterable[Piece]]
    file: InputFile | None = None
    key: str | None = None  # the column that names its rows, once it is admitted
    earlier_key: str | None = None

    @property
    def is_table(self) -> bool:
        formats = (*tables.FORMATS, "json", databases.FORMAT)
        return self.file is not None and self.file.format in formats

    @property
    def is_database(self) -> bool:
        return self.file is not None and self.file.format == databases.FORMAT


def of_file(file: InputFile, settings: Settings) -> Source:
    if file.format not in READERS:
        raise UsageError(
            f"{file} holds counts, not text. Load it by itself, with "
            f"{flag('input_format', file.format)}."
        )

    def read(advance: Advance) -> Iterable[Piece]:
        file.advance = advance
        return file.pieces() if file.pieces else READERS[file.format](file, settings)

    size = 0 if file.rows else file.size  # a database does not tell how far it has been read
    return Source(file.name, file.label, size, file.digest, read, file)


def of_texts(texts: Mapping[Any, Any]) -> list[Source]:
    def source(name: str, content: Any) -> Source:
        pieces = list(objects.document(name, content))
        return Source(
            name, f"The text {name}", 0, partial(objects.digest, pieces), lambda _: pieces
        )

    return [source(str(name), content) for name, content in texts.items()]


def admit(
    session: Session,
    sources: Sequence[Source],
    options: Loading,
    stored_otherwise: Callable[[list[InputFile]], list[InputFile]],
    *,
    is_temporary: bool,
) -> tuple[list[Source], int]:
    """Record the sources that are to be read, and remove the documents that they replace.
    Returns those sources, and how many of them replace others. `stored_otherwise` tells which of
    some files would now give other documents than the database has of them.

    A source that gets a `key` is not among those returned: `keys.admit` chooses its rows."""
    known, incomplete = {}, set()
    for name, record, is_whole in session.rows("SELECT source, digest, whole FROM sources"):
        known[name] = Origin.parse(record)
        if not is_whole:
            incomplete.add(name)
    if options.replace:  # reading them again adds their regions
        incomplete.update(name for (name,) in session.rows(_WITHOUT_REGIONS))
    origins = [
        Origin("") if is_temporary else _origin(source, options)
        for source in stage("Checking files", sources)
    ]
    if known:
        _name_as_stored(sources, origins, known, options)
    fresh, outdated, unproven, records = [], [], [], {}
    for source, origin in zip(sources, origins, strict=True):
        name, held = source.name, known.get(source.name)
        source.earlier_key = key_of(held)
        if key := _key(source, held, options):
            source.key = key
            records[name] = origin._replace(reading={**(origin.reading or {}), "key": key}).record
            if held and not source.earlier_key:
                outdated.append(name)
            continue
        if source.is_database and held is None:
            _warn_of_overlap(source, known)
        state = _state(source, origin, held, options)
        if state == "unproven" and source.file:
            unproven.append(source.file)
        if state == "outdated" or name in incomplete:
            outdated.append(name)
        if state in ("new", "outdated") or name in incomplete:
            fresh.append(source)
        elif state == "held":
            continue
        records[name] = origin.record
    if unproven and (differing := stored_otherwise(unproven)):
        raise _read_otherwise(differing[0], "with other options or by an earlier colldb's rules")
    if outdated:
        for side in languages.each(session):
            documents.remove(side, documents.of_sources(side, outdated))
    arriving = {"source": strings([*records]), "digest": strings([*records.values()])}
    with session.showing("arriving", pa.table(arriving)):
        session.run(_RECORD)
    return fresh, len(outdated)


def key_of(held: Origin | None) -> str | None:
    return held.reading.get("key") if held and held.reading else None


def _key(source: Source, held: Origin | None, options: Loading) -> str | None:
    """A source that was loaded by a key stays so, or its rows would be doubled or removed."""
    earlier = key_of(held)
    if not source.is_table:
        if earlier:
            raise DataError(
                f"{source.label} is already loaded, as a table with {flag('key', earlier)}. To "
                "read it in another way, remove its documents first."
            )
        return None
    if options.key is None:
        if earlier:
            notice(f"{source.name} is read with {flag('key', earlier)}, as it was before.")
        return earlier
    if held and not earlier and not options.replace:
        raise DataError(
            f"{source.label} is already loaded, without a key. Give {flag('replace')} to put its "
            "rows, named by their keys, in the place of those documents."
        )
    return options.key


def _warn_of_overlap(source: Source, known: Mapping[str, Origin]) -> None:
    """A query may give rows that a table or another query of its database gave."""
    database = source.name.partition(":")[0]
    others = [name for name in known if name.startswith(f"{database}:")]
    if others and any(":query-" in name for name in (source.name, *others)):
        notice(
            f"The corpus also holds {some(others)}. A row that {source.name} gives again counts "
            f"twice, unless both are loaded with {flag('key', example='COLUMN')}."
        )


def _origin(source: Source, options: Reading) -> Origin:
    if source.file is None:
        return Origin(source.digest())
    reading = readings.reading_of(source.file, options)
    digest = "" if source.is_database and options.key else source.digest()  # each row has its own
    return Origin(digest, place_of(source.file.path), reading)


def _name_as_stored(
    sources: Sequence[Source],
    origins: Sequence[Origin],
    known: Mapping[str, Origin],
    options: Loading,
) -> None:
    names = stored_names(
        {source.name: origin.digest for source, origin in zip(sources, origins, strict=True)},
        {name: origin.digest for name, origin in known.items()},
        replace=options.replace,
    )
    taken = set(names.values())
    by_digest = {o.digest: name for name, o in known.items() if o.digest and name not in taken}
    for source, origin in zip(sources, origins, strict=True):
        source.name = names[source.name]
        if source.is_database and source.name not in known:  # the same rows, by another query
            source.name = by_digest.get(origin.digest, source.name)
        if source.file:
            source.file.name = source.name


def _options_matter(file: InputFile, options: Reading) -> bool:
    reading = readings.reading_of(file, options)
    plain = {"format": (options.input_format and format_by_extension(file.name)) or file.format}
    return reading != plain and readings.outcome(file, reading) != readings.outcome(file, plain)


def _state(source: Source, origin: Origin, held: Origin | None, options: Loading) -> State:
    """Raises an error where the source is outdated, and may not be replaced."""
    if held is None:
        return "new"
    if held.digest != origin.digest:
        if source.is_database and not options.replace:
            raise DataError(
                f"{source.label} gives other rows than it gave when it was loaded. Give "
                f"{flag('replace')} to put them in the place of those. With "
                f"{flag('key', example='COLUMN')} too, later loads add just the new rows."
            )
        if not options.replace:
            raise DataError(
                f"{source.label} differs from the {source.name} that is already "
                f"loaded. Give {flag('replace')} to put it in that one's place; to "
                "keep both, load the folder above it."
            )
        return "outdated"
    if source.file is None or origin.reading is None:
        return "held"
    if held.reading is None:  # an earlier colldb did not record how it read the file
        if options.replace:
            return "outdated"
        return "unproven" if _options_matter(source.file, options) else "held"
    if held.reading == origin.reading:
        return "held"
    # Many options do not bear on a file, so both readings are tried.
    outcome = readings.outcome(source.file, origin.reading)
    if outcome is None and origin.reading.keys() == {"format"}:
        return "held"  # it cannot be read without options, so no other reading was meant
    if outcome is not None and outcome == readings.outcome(source.file, held.reading):
        return "alike"
    if not options.replace:
        raise _read_otherwise(source.file, readings.described(held.reading))
    return "outdated"


def _read_otherwise(file: InputFile, how: str) -> DataError:
    return DataError(
        f"{file} is already loaded, {how}, and would now be read in another way. Give "
        f"{flag('replace')} to read it again. To keep it as it is, leave it out, or give the "
        "options that it was loaded with."
    )
