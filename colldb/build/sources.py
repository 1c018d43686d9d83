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
from colldb.readers import READERS, objects
from colldb.readers.files import InputFile, format_by_extension
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings
from colldb.runtime.progress import Advance, stage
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


def of_file(file: InputFile, settings: Settings) -> Source:
    if file.format not in READERS:
        raise UsageError(
            f"{file} holds counts, not text. Load it by itself, with "
            f"{flag('input_format', file.format)}."
        )

    def read(advance: Advance) -> Iterable[Piece]:
        file.advance = advance
        return file.pieces() if file.pieces else READERS[file.format](file, settings)

    return Source(file.name, file.label, file.size, file.digest, read, file)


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
    some files would now give other documents than the database has of them."""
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


def _origin(source: Source, options: Reading) -> Origin:
    if source.file is None:
        return Origin(source.digest())
    reading = readings.reading_of(source.file, options)
    return Origin(source.digest(), place_of(source.file.path), reading)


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
    for source in sources:
        source.name = names[source.name]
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
