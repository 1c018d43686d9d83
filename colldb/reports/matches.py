"""The words and phrases that `words` lists for --query and --pos."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from colldb.errors import flag
from colldb.options import Words
from colldb.query import annotations
from colldb.query.hits import Hits
from colldb.query.parsing import Parsed, parse_query
from colldb.query.search import Search
from colldb.query.view import CorpusView
from colldb.reports.emptiness import Causes
from colldb.reports.hints import other_forms
from colldb.store.database import Database
from colldb.store.expressions import column, sql
from colldb.store.queries import Query
from colldb.store.steps import Steps, macro, rows_of, value
from colldb.store.supplied import Supplied
from colldb.text.stream import running_total

_ROWS = pa.schema({"unit_id": pa.int32(), "ids": pa.list_(pa.int32())})


class Matches:
    """With both options, each word of a hit must have one of the parts of speech."""

    def __init__(self, database: Database, view: CorpusView, options: Words) -> None:
        self._database, self._view, self._is_pooled = database, view, options.pooled
        kinds = annotations.part_of_speech(options.pos)
        annotations.check_tags(database, kinds)
        self._queries = [Parsed.of_item(kind) for kind in kinds]
        if options.query is not None:
            self._queries.insert(
                0, parse_query(database, view, options.query, options.cql, flag("query"))
            )
        self._search, *self._tagged = (
            Search(database, view, parsed.query, options.matching) for parsed in self._queries
        )
        asked = [self._queries[0].query.text] if options.query is not None else ["Words"]
        self.label = " tagged ".join([*asked, *(kind.text.removeprefix("/") for kind in kinds)])

    def counted(self, steps: Steps, stopped: Sequence[str]) -> Query:
        """`unit_id, word, freq`."""
        found = steps.add("hits", Supplied(self._rows))
        each = macro("match_frequencies", found, stopped)
        if not self._is_pooled:
            return rows_of(each)
        word, freq = value(self.label).label("word"), sql("sum(freq)").label("freq")
        return rows_of(each, "unit_id", word, freq).group_by(column("unit_id"))

    def hints(self) -> list[str]:
        parsed = self._queries[0]
        return [*parsed.hints, *other_forms(self._database, self._view, parsed)]

    def why_none(self, causes: Causes[Words]) -> list[str]:
        """Nothing, if there are matches."""
        if any(map(len, self._hits())):
            return []
        if next(iter(self._search), None):
            return [f"There are matches, but none is made of the parts of speech in {flag('pos')}."]
        return [*self._queries[0].hints, *causes.no_hit(self._queries[0], self._view)]

    def _hits(self) -> Iterator[Hits]:
        for hits in self._search:
            if not self._tagged:
                yield hits
                continue
            is_other = np.ones(len(hits.batch), bool)
            is_other[self._tagged[0].in_batch(hits.batch).first] = False
            others_before = running_total(is_other)
            yield hits[others_before[hits.last + 1] == others_before[hits.first]]

    def _rows(self) -> Iterator[pa.Table]:
        yield _ROWS.empty_table()
        for found in self._hits():
            for hits in found.in_parts():
                columns = [hits.batch.unit_ids(hits.first), hits.terms()]
                yield pa.table(columns, schema=_ROWS)
