"""Stores counts that were made elsewhere, each table under a name."""

import json
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import numpy as np
import pyarrow as pa

from colldb.build import counts
from colldb.errors import DataError, UsageError, flag
from colldb.options import Loading, Tokenising, Weighing, refuse
from colldb.readers import counts as tallies
from colldb.readers import objects
from colldb.readers.files import DECOMPRESSORS, InputFile
from colldb.store import origins
from colldb.store.lexicon import Lexicon
from colldb.store.session import Session
from colldb.text.stream import Numbers

_MAX_TOTAL = 10**18
_COMPLETE = (
    "CREATE OR REPLACE TEMP TABLE import_lines AS FROM _internal.imported_lines('import_cells')"
)
_IMPOSSIBLE = """
SELECT w.term, k.term, f12, f1, f2, n
FROM import_lines JOIN terms AS w ON w.term_id = word_id JOIN terms AS k ON k.term_id = collocate_id
WHERE _internal.if_possible(f12, f1, f2, n) IS NULL ORDER BY ALL LIMIT 1
"""
_STORE_PAIRS = "INSERT INTO stored_pairs SELECT $name, word_id, collocate_id, f12 FROM import_cells"
_STORE_MARGINS = """
INSERT INTO stored_margins BY NAME
WITH import_margins AS (FROM _internal.imported_margins('import_lines', 'import_terms'))
SELECT $name AS counts, * EXCLUDE (raised) FROM _internal.with_probability('import_margins', $alpha)
"""
_STORE_EXCEPTIONS = """
INSERT INTO own_marginals
SELECT $name, word_id, collocate_id, l.f1, l.f2, l.n, s.p * pow(l.f2 / s.f2, $alpha)
FROM import_lines AS l
JOIN stored_margins AS r ON r.counts = $name AND r.term_id = word_id
JOIN stored_margins AS s ON s.counts = $name AND s.term_id = collocate_id
WHERE l.f1 <> r.f1 OR l.f2 <> s.f2 OR l.n <> s.n
"""


def is_import(files: Sequence[InputFile], texts: Any, options: Loading) -> bool:
    """Whether the input is counts, by the option or by the extension of every file."""
    if options.input_format:
        return options.input_format in tallies.FORMATS
    return texts is None and bool(files) and all(file.format in tallies.FORMATS for file in files)


def load(
    session: Session, files: Sequence[InputFile], table: Any, options: Loading
) -> tuple[dict[str, int], int, int]:
    """Returns the pairs of each import, and the numbers of files passed over and replaced."""
    refuse(
        options.given().keys() & {*options.given(Tokenising), "metadata"},
        lambda option: f"{option} is for text. Imported words stay as they are written.",
    )
    if table is not None and not objects.is_table(table):
        raise UsageError("Counts come from a file or a table, not from texts.")
    inputs: list[InputFile | None] = [*files] if table is None else [*files, None]
    names = [options.counts or _stem(file) for file in inputs]
    if len(set(names)) < len(names):
        raise UsageError(
            "Each table needs a name of its own. Load them singly, with "
            f"{flag('counts', example='NAME')}."
        )
    known = {k: json.loads(v) for k, v in session.rows("SELECT counts, options FROM stored_counts")}
    imported, unchanged = {}, 0
    for name, file in zip(names, inputs, strict=True):
        kind = file.format if file else str(options.input_format)
        digest = file and f"{kind} {file.digest()}"
        held = known.get(name, {})
        if file and held.get("digest") == digest and _is_decoded_alike(file, held, options):
            unchanged += 1
            continue
        if name in known and not options.replace:
            raise DataError(
                f"There are other counts named {name}. Give {flag('replace')} to put these in "
                f"their place, or another name with {flag('counts')}."
            )
        if file:
            tally = tallies.read(file, kind, options.encoding)
        else:
            tally = tallies.of_table(objects.as_arrow(table), kind)
        counts.delete(session, name)
        if file and file.path:
            origins.note_file(session, file.path)
        about = {"imported": file.name if file else "a table", "digest": digest}
        _store(session, name, tally, about | {"encoding": options.encoding})
        imported[name] = len(tally.cells)
    return imported, unchanged, len(imported.keys() & known.keys())


def _is_decoded_alike(file: InputFile, held: dict[str, Any], options: Loading) -> bool:
    if "encoding" not in held:  # an earlier colldb did not record it
        return not options.replace
    if held["encoding"] == options.encoding:
        return True
    before, now = (tallies.read(file, file.format, e) for e in (held["encoding"], options.encoding))
    return bool(before.words.equals(now.words))


def _stem(file: InputFile | None) -> str:
    path = PurePath(file.name if file else "imported")
    return (path.with_suffix("") if path.suffix.lower() in DECOMPRESSORS else path).stem


def _places(size: int, listed: list[int] | None, used: Numbers) -> pa.Array:
    """Each word's place among a side's labels, which by default come in the order of their use."""
    order = used[np.sort(np.unique(used, return_index=True)[1])] if listed is None else listed
    places = np.zeros(size, np.int32)
    places[order] = np.arange(1, len(order) + 1)
    return pa.array(places, mask=places == 0)


def _store(session: Session, name: str, tally: tallies.Tally, about: dict[str, Any]) -> None:
    if tally.cells["f12"].to_numpy().sum(dtype=float) > _MAX_TOTAL:
        raise DataError(
            f"The counts in {about['imported']} add up to more than the limit of 10^18."
        )
    ids, _ = Lexicon(session, session.settings().get("lang")).terms(tally.words)
    words, collocates = tally.cells["word"].to_numpy(), tally.cells["collocate"].to_numpy()
    numbers = {column: tally.cells[column] for column in ("f12", "f1", "f2", "n")}
    cells = pa.table({"word_id": ids[words], "collocate_id": ids[collocates], **numbers})
    terms = {
        "term_id": ids,
        "row_place": _places(len(ids), tally.rows, words),
        "column_place": _places(len(ids), tally.columns, collocates),
    }
    with session.showing("import_cells", cells), session.showing("import_terms", pa.table(terms)):
        session.run(_COMPLETE)
        if impossible := session.rows(_IMPOSSIBLE):
            word, collocate, *table = impossible[0]
            raise DataError(
                f"{about['imported']}, the row of {word} and {collocate}: with the table's sums for "
                f"the marginals that it lacks, f12, f1, f2, n are {', '.join(map(str, table))}, "
                "which is impossible. Give all of f1, f2 and n, or none."
            )
        session.run(_STORE_PAIRS, name=name)
        session.run(_STORE_MARGINS, name=name, alpha=Weighing.alpha)
    session.run(_STORE_EXCEPTIONS, name=name, alpha=Weighing.alpha)
    session.run("DROP TABLE import_lines")
    about["pairs"] = len(cells)
    about["has_marginals"] = any(cells[m].null_count < len(cells) for m in ("f1", "f2", "n"))
    record = "INSERT INTO stored_counts VALUES ($name, $about, false, true, false)"
    session.run(record, name=name, about=json.dumps(about))
