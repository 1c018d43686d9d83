"""`info`: what a database holds."""

import json

from colldb.analysis.scope import layers
from colldb.options import flag
from colldb.result import Result
from colldb.store import formats
from colldb.store.database import Database

_SIZES = """
SELECT
    (SELECT count(*) FROM catalogue) AS documents,
    (SELECT coalesce(sum(len(sentence_starts)), 0) FROM blocks)::BIGINT AS sentences,
    (SELECT coalesce(sum(tokens), 0) FROM catalogue)::BIGINT AS tokens,
    (SELECT count(*) FROM word_frequencies) AS words
"""


def info(database: Database) -> Result:
    with database.session() as session:
        facts = session.table(_SIZES).to_pylist()[0]
        counts = session.rows("SELECT counts, options FROM stored_counts ORDER BY counts")
        facts |= {
            "layers": ", ".join(layers(session)),
            "counts": "; ".join(_described(name, options) for name, options in counts),
            "tokeniser": session.settings().get("tokeniser"),
            "format_version": formats.stored_version(session, database),
            "file_bytes": database.path.stat().st_size if database.path else None,
        }
    return Result.of_rows([facts], as_records=True)


def _described(name: str, options: str) -> str:
    flags = " ".join(f"{flag(key)} {value}" for key, value in json.loads(options).items())
    return f"{name} ({flags})" if flags else name
