"""From Spark's Parquet files to a stored count."""

import glob
import json
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from colldb.build import counts
from colldb.build.following import follow_change
from colldb.build.opening import allowance_of
from colldb.build.recutting import recut
from colldb.counting.plan import Window
from colldb.errors import DataError, UsageError, flag
from colldb.options import Count, Tokenising, Weighing
from colldb.store.database import Database
from colldb.store.lexicon import Lexicon
from colldb.store.session import Session
from colldb.text.language import Language, check_version
from colldb.text.words import VERSION

_WORDS_AT_ONCE = 500_000

_WORDS = """
CREATE TEMP TABLE spark_words (
    word VARCHAR, term_id INTEGER, freq BIGINT, row_sum BIGINT, column_sum BIGINT
)
"""
_STORE_MARGINS = """
INSERT INTO stored_margins BY NAME
WITH spark_marginals AS (
    FROM _internal.conventional_margins(
        'spark_words', convention := $convention,
        slots := len(_internal.window_offsets($left, $right, $min_distance))
    )
)
SELECT $name AS counts, term_id, freq, row_sum, column_sum, f1, f2, n, p
FROM _internal.with_probability('spark_marginals', $alpha)
"""
_STORE_SENTENCE_MARGINS = """
INSERT INTO stored_margins BY NAME
WITH spark_marginals AS (SELECT *, row_sum AS f1, column_sum AS f2, $sentences AS n FROM spark_words)
SELECT $name AS counts, term_id, freq, row_sum, column_sum, f1, f2, n, p
FROM _internal.with_probability('spark_marginals', $alpha)
"""
# Half a symmetric table is stored with the lower id first, and its diagonal halved.
_STORE_PAIRS = """
INSERT INTO stored_pairs BY NAME
SELECT
    $name AS counts,
    CASE WHEN $is_half THEN least(w.term_id, k.term_id) ELSE w.term_id END AS word_id,
    CASE WHEN $is_half THEN greatest(w.term_id, k.term_id) ELSE k.term_id END AS collocate_id,
    CASE WHEN $is_half AND w.term_id = k.term_id THEN c.f12 // 2 ELSE c.f12 END AS f12
FROM read_parquet($files, hive_partitioning = false) AS c
JOIN spark_words AS w ON w.word = c.word
JOIN spark_words AS k ON k.word = c.collocate
"""
_RECORD = "INSERT INTO stored_counts VALUES ($name, $made_with, $is_symmetric, true, $in_window)"


def language_for(path: Path, name: str, options: Count) -> Language:
    """How to tokenise for this database. Refuses, before any work, one that cannot take the count."""
    if not name.strip():
        raise UsageError("A stored count needs a name, such as w5.")
    asked = Language.of(**options.given(Tokenising))
    if "duplicates" in asked.cleanings:
        raise UsageError(
            f"{flag('clean', 'duplicates')} is for a load: Spark counts "
            "each document. Leave it out."
        )
    if not path.exists():
        if not path.parent.is_dir():
            raise UsageError(f"There is no folder named {path.parent} to make {path.name} in.")
        return asked
    with (
        closing(Database.open(path, allowance_of(options))) as database,
        database.session() as session,
    ):
        return _language(session, database, name, asked)


def _language(session: Session, database: Database, name: str, asked: Language) -> Language:
    """All of a database's words are tokenised alike, as a query spells its words in one way."""
    held = session.value("SELECT options FROM stored_counts WHERE counts = $name", name=name)
    if "imported" in json.loads(held or "{}"):
        raise UsageError(
            f"{name} holds imported counts. Choose another name, or first use {flag('drop')}."
        )
    if "tokeniser" not in (settings := session.settings()):
        return asked
    check_version(settings, database)
    recorded = Language.recorded(settings)
    recorded.check_fits(asked, database)
    if "duplicates" in recorded.cleanings:
        raise UsageError(
            f"{database} was loaded with {flag('clean', 'duplicates')}, and Spark counts each "
            "document. Count into a new database."
        )
    if recorded.tagger not in (None, "simplemma"):  # which adds lemmas to the same tokens
        raise UsageError(
            f"{database} was tokenised by {flag('tagger', recorded.tagger)}, which Spark cannot "
            "serve. Count into a new database."
        )
    return replace(recorded, tagger=None, tokeniser=VERSION)


def store(
    path: Path,
    name: str,
    folders: Mapping[str, Path],
    made_with: dict[str, Any],
    language: Language,
    window: Window | None,
    options: Count,
) -> None:
    """In one transaction. `folders` hold the `words` and the `pairs`. A count of sentences has no
    window."""
    files = {part: _files(folder, made_with["spark"][part]) for part, folder in folders.items()}
    database = Database.at(path, allowance_of(options))
    with database.writing(may_create=True) as session, database.storage.bounded_memory(session):
        if _language(session, database, name, language) != language:
            raise UsageError(f"{path} was tokenised in another way meanwhile. Count again.")
        if "tokeniser" not in session.settings():
            for setting, value in language.as_settings().items():
                session.set(setting, value)
        if recut(session, options.threads):
            follow_change(session, database)
        counts.delete(session, name)
        _name_words(session, files["words"], language)
        given = {"name": name, "alpha": Weighing.alpha}
        if window:
            convention = options.convention or "matrix"
            session.run(_STORE_MARGINS, convention=convention, **window._asdict(), **given)
        else:
            session.run(_STORE_SENTENCE_MARGINS, sentences=made_with["spark"]["sentences"], **given)
        is_symmetric = window is None or window.is_symmetric
        if pairs := [glob.escape(str(file)) for file in files["pairs"]]:
            session.run(_STORE_PAIRS, name=name, files=pairs, is_half=is_symmetric)
        session.run("DROP TABLE spark_words")
        kind = {"is_symmetric": is_symmetric, "in_window": window is not None}
        session.run(_RECORD, name=name, made_with=json.dumps(made_with), **kind)


def _files(folder: Path, rows: int) -> list[Path]:
    """Executors that do not share the driver's disk write their parts out of its sight."""
    files = sorted(folder.glob("*.parquet"))
    if (found := sum(parquet.read_metadata(file).num_rows for file in files)) != rows:
        raise DataError(
            f"The executors wrote {rows:,} rows to {folder}, and this machine finds {found:,}. "
            f"Name a folder that all of them share with {flag('spark_output')}."
        )
    return files


def _name_words(session: Session, files: list[Path], language: Language) -> None:
    """Fill `spark_words`, giving each word its id."""
    session.run(_WORDS)
    lexicon = Lexicon(session, language.lang)
    for file in files:
        with parquet.ParquetFile(file) as words:
            for batch in words.iter_batches(_WORDS_AT_ONCE):
                ids, _ = lexicon.terms(batch["word"])
                session.insert(
                    "spark_words", pa.table(batch.append_column("term_id", pa.array(ids)))
                )
