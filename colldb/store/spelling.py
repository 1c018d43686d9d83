"""Spells words as the `word` layer does, where there is no database."""

import duckdb
import pyarrow as pa

from colldb.store import definitions
from colldb.store.failures import plain_errors
from colldb.store.session import without_schema

_SETTINGS = {"threads": "1", "autoinstall_known_extensions": "false"}
_SPELL = "SELECT _internal.normalise(written, lang := $lang) FROM spellings"


class Speller:
    def __init__(self, lang: str | None) -> None:
        self._spelling = {"lang": lang}
        self._connection = duckdb.connect(config=dict(_SETTINGS))
        self._connection.execute("SET enable_progress_bar = false")
        self._connection.execute("\n".join(definitions.temporary_copies(_SPELL).values()))

    def normalised(self, spellings: pa.Array) -> pa.Array:
        query = without_schema(_SPELL)
        with plain_errors("the executor's database"):
            self._connection.register("spellings", pa.table({"written": spellings}))
            found: pa.Table = self._connection.execute(query, self._spelling).to_arrow_table()
        return found.column(0).combine_chunks()

    def close(self) -> None:
        self._connection.close()
