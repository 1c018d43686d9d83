"""`kwic`: the concordance."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.counting.scoring import limited
from colldb.errors import flag
from colldb.export import HIGHLIGHT
from colldb.options import Concordance
from colldb.query.parsing import Parsed
from colldb.reports.concordance import order
from colldb.reports.concordance.kept import KeptHits
from colldb.reports.emptiness import Causes
from colldb.reports.examples import FEATURES
from colldb.reports.hints import other_forms
from colldb.reports.lemmas import as_in_a_sketch
from colldb.reports.lines import LINE_COLUMNS, SENTENCE_ENDS, shown_metadata, with_text
from colldb.results import Result
from colldb.runtime.progress import counted
from colldb.store.database import Database
from colldb.store.expressions import column, quoted, sql
from colldb.store.queries import Query, table
from colldb.store.steps import STAR, Steps, rows_of
from colldb.store.supplied import Supplied
from colldb.text.stream import running_total

PAGE_ROWS = 25
_WIDEST_SENTENCE = 1000  # words on each side of a hit; text with no full stop is one sentence
_FIRST_LINES = 256  # come by themselves, so that a preview waits for no more
_LINES_AT_ONCE = 1 << 14
_TOKENS_AT_ONCE = 1 << 19


def kwic(
    database: Database, query: str | Parsed, options: Concordance, partner: Parsed | None = None
) -> Result:
    if not isinstance(query, Parsed):
        options, (query,) = as_in_a_sketch(database, options, [query])
    if options.page > 1 and options.top is None:
        options = replace(options, top=PAGE_ROWS)
    found = KeptHits(database, query, options, partner)
    lines = _Lines(database, found, options)
    return Result(
        database,
        lambda: lines.with_text(lines.spans),
        caption=lines.caption,
        hidden=("position",),
        as_sentences=options.sentence or found.other is not None,
        advise=lines.advise,
        stream=lines.batches,
        highlight=lines.highlighted if found.other and not options.mark else None,
    )


class _Lines:
    def __init__(self, database: Database, found: KeptHits, options: Concordance) -> None:
        self._database, self._options = database, options
        self._found = found
        self._width = _WIDEST_SENTENCE if options.sentence else options.width
        self._columns = (*LINE_COLUMNS, "length") if options.lengths else LINE_COLUMNS
        taken = (*self._columns, "hits", *(["aligned"] if found.other else []))
        self._metadata = shown_metadata(database, found.shown, taken)
        self._no_spans = self._numbered(self._found.schema.empty_table(), 0)

    def spans(self) -> Iterator[pa.Table]:
        """Those of the page, numbered by `line`. The first table is empty."""
        database, options = self._database, self._options
        start, stop = 0, None
        if options.top is not None:
            start, stop = (options.page - 1) * options.top, options.page * options.top
        parts: Iterable[pa.Table] = self._found
        if options.sample:
            total = self._found.tally.kept
            parts = order.drawn(database, parts, total, options.sample, options.seed)
        if options.sort == "good":
            parts = self._found.scorer.best_first(parts, stop)
        elif options.sort != "position":
            parts = order.collated(database, parts, stop)
        yield self._no_spans
        lines = 0
        for part in order.sliced(parts, start, stop):
            yield self._numbered(part, lines)
            lines += len(part)

    def _numbered(self, spans: pa.Table, before: int) -> pa.Table:
        unused = [*order.KEYS, *FEATURES, *(() if self._options.sentence else SENTENCE_ENDS)]
        spans = spans.drop_columns([name for name in unused if name in spans.column_names])
        return spans.append_column("line", pa.array(np.arange(len(spans)) + before + 1))

    def with_text(self, spans: Callable[[], Iterable[pa.Table]]) -> Query:
        options, steps = self._options, Steps()
        hits = Supplied(lambda: map(self._with_other_side, spans()))
        listed = rows_of(steps.add("hits", hits), STAR)
        if not self._found.has_addresses:
            listed = listed.add_columns(sql("[]::BIGINT[]").label("near"))
        given, texts = with_text(
            steps,
            self._found.view,
            listed,
            self._width,
            in_sentence=options.sentence,
            shows_near=options.show_near,
            **({"mark": options.mark} if options.mark else {}),
        )
        joined = texts.alias("t").join(given.alias("s"), sql("s.line = t.line"))
        if self._metadata:
            shown = (value.label(f"shown_{n}") for n, value in enumerate(self._metadata.values()))
            units = steps.add("described", self._found.view.spans.units(column("document"), *shown))
            joined = joined.join(units.alias("d"), sql("d.unit_id = s.unit_id"))
        else:
            joined = joined.join(
                table("catalogue").alias("d"), sql("d.document_id = s.document_id")
            )
        columns = [sql("d.document"), *(sql(f"t.{name}") for name in self._columns)]
        if self._found.near:
            columns.append(sql("s.hits"))
        lines = rows_of(
            joined,
            *columns,
            *(sql(f"d.shown_{n} AS {quoted(name)}") for n, name in enumerate(self._metadata)),
            *([sql("s.aligned")] if self._found.other else []),
        ).order_by(sql("t.line"))
        return steps.finish(limited(lines, options.top))

    def _with_other_side(self, spans: pa.Table) -> pa.Table:
        if not (other := self._found.other):
            return spans
        texts = other.texts(spans["document_id"].to_numpy(), self._options.mark)
        return spans.append_column("aligned", texts)

    def highlighted(self, lines: pa.RecordBatch) -> pa.RecordBatch:
        """For a reader, some of the rows with `HIGHLIGHT` around the words that --mark would mark."""
        assert self._found.other
        steps = Steps()
        names = steps.add("names", Supplied(lambda: [pa.table({"name": lines["document"]})]))
        named = rows_of(table("catalogue"), "document", "document_id")
        units = self._database.table(
            steps.finish(named.where(column("document").in_(rows_of(names))))
        )
        texts = self._found.other.texts(units["document_id"].to_numpy(), HIGHLIGHT)
        texts = texts.take(pc.index_in(lines["document"], units["document"].combine_chunks()))
        return lines.set_column(lines.schema.get_field_index("aligned"), "aligned", texts)

    def batches(self) -> Iterator[pa.RecordBatch]:
        for spans in self._portions():
            yield from self._database.batches(self.with_text(partial(list, [spans])))

    def _portions(self) -> Iterator[pa.Table]:
        """The spans, as many at a time as are soon given their text. At least one table."""
        waiting, most_lines = self._no_spans, max(_FIRST_LINES, self._options.top or 0)
        for part in self.spans():
            waiting = pa.concat_tables([waiting, part])
            while (lines := self._fitting(waiting, most_lines)) < len(waiting):
                yield waiting[:lines]
                waiting, most_lines = waiting[lines:], _LINES_AT_ONCE
        yield waiting

    def _fitting(self, spans: pa.Table, most_lines: int) -> int:
        """How many of the first spans make a portion."""
        first = spans[: min(most_lines, _LINES_AT_ONCE)]
        sizes = first["closing"].to_numpy() - first["opening"].to_numpy() + 1
        sizes += 2 * self._width
        if self._options.sentence:
            opening, closing = (first[name].to_numpy() for name in SENTENCE_ENDS)
            sizes = np.minimum(sizes, closing - opening + 1)
        before = running_total(sizes)[:-1]
        return int(np.searchsorted(before, _TOKENS_AT_ONCE))

    def _conditions(self) -> list[str]:
        conditions = []
        if self._found.near:
            conditions.append(f"near {self._found.near.query.text}")
        if self._found.not_near:
            conditions.append(f"not near {self._found.not_near.query.text}")
        return conditions + (self._found.other.conditions if self._found.other else [])

    def caption(self) -> str:
        options, (hits, kept, untranslated) = self._options, self._found.tally
        conditions, other = self._conditions(), self._found.other
        number = counted(hits, "hit")
        if conditions:
            number = f"{kept:,} of {number}, {' and '.join(conditions)}"
        if other and untranslated:
            number += f"; {untranslated:,} with no {other.lang} left out"
        if other and not other.conditions:
            number += f", beside {other.lang}"
        if options.sample and options.sample < kept:
            number += f"; {options.sample:,} drawn at random"
        if options.sort == "good":
            number += "; best examples first"
        if options.sentence and not other:
            number += "; in their sentences"
        return f"{self._found.view.caption}; {number}"

    def advise(self, head: pa.Table) -> list[str]:
        found = self._found
        queries = [found.query, found.near, found.not_near]
        if found.other:
            queries += [found.other.wanted, found.other.unwanted]
        hints = list(dict.fromkeys(hint for parsed in queries if parsed for hint in parsed.hints))
        if found.other:
            hints += found.other.lacking()
        if not len(head):
            return hints + self._why_no_line()
        return hints + other_forms(self._database, found.view, found.query)

    def _why_no_line(self) -> list[str]:
        options, found = self._options, self._found
        causes = Causes(self._database, options, found.view.spans)
        if cause := causes.nothing_to_find():
            return cause
        if found.tally.kept:
            return [f"{flag('page', options.page)} is past the end of the lines."]
        sought = filter(None, (found.query, found.near))
        if missing := [line for parsed in sought for line in causes.lacking(parsed)]:
            return list(dict.fromkeys(missing))
        if not found.tally.hits:
            return causes.no_hit(found.query, found.view)
        if found.other and found.other.conditions:
            if found.tally.untranslated == found.tally.hits:
                return [f"There are matches, but none of their units has {found.other.lang}."]
            return [f"There are matches, but none is {' and '.join(self._conditions())}."]
        if found.near and found.not_near:
            both = f"{options.near!r} near it without {options.not_near!r}"
            return [f"There are matches, but none has {both}."]
        if found.near:
            return [f"There are matches, but {options.near!r} is near none of them."]
        return [f"There are matches, but {options.not_near!r} is near all of them."]
