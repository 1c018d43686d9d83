"""A passage, cut into its turns and paragraphs."""

from itertools import pairwise
from typing import Any, NamedTuple

import pyarrow as pa

from colldb.options import Passage
from colldb.query.regions import SPEAKER, TURN, Column
from colldb.store.database import Database
from colldb.store.expressions import sql
from colldb.store.queries import Query, union_all
from colldb.store.steps import STAR, Steps, macro, rows_of
from colldb.store.supplied import Supplied

# An inner one follows its outer.
_BREAKS = """
SELECT kind, position, position + length - 1, attributes['speaker'] FROM stored_regions
WHERE document_id = $document_id AND kind IN ('turn', 'p')
    AND position <= $high AND position + length >= $low
ORDER BY position, length DESC, depth
"""


class Part(NamedTuple):
    """The positions of a passage between two edges of turns or paragraphs."""

    first: int
    last: int
    has_start: bool  # whether an edge is there, and not just the end of the passage
    has_end: bool
    opens: str | None
    speaker: str | None


def parts_of(database: Database, document_id: int, tokens: int, low: int, high: int) -> list[Part]:
    found = database.rows(_BREAKS, document_id=document_id, low=low, high=high)
    edges = {1, tokens + 1, *(at for _, first, last, _ in found for at in (first, last + 1))}
    parts = []
    for start, stop in pairwise(sorted({low, high + 1, *(e for e in edges if low < e <= high)})):
        starting = {kind for kind, first, *_ in found if first == start}
        speakers = [
            speaker
            for kind, first, last, speaker in found
            if kind == TURN and speaker is not None and first <= start <= last
        ]
        opens = TURN if TURN in starting else next(iter(starting), None)
        speaker = speakers[-1] if speakers else None
        parts.append(Part(start, stop - 1, start in edges, stop in edges, opens, speaker))
    return parts


def with_their_text(parts: list[Part], document_id: int, origin: int, options: Passage) -> Query:
    """A row a part. One that lies before or after the match has all its text on that side."""
    first, last = options.position, options.position + options.length - 1

    def span(part: Part) -> dict[str, Any]:
        side = "left" if part.last < first else "right" if part.first > last else "match"
        opening, closing = part.first, part.last
        if side == "match":
            opening, closing = max(first, opening), min(last, closing)
        return {
            "line": part.first,
            "side": side,
            "opening": origin + opening,
            "closing": origin + closing,
            # Like a sentence, a part has its own marks, or an ellipsis where it is cut.
            "sentence_first": origin + part.first - (not part.has_start),
            "sentence_last": origin + part.last + (not part.has_end),
            "opens": part.opens or "",
            "speaker": part.speaker or "",
        }

    steps, listed = Steps(), pa.Table.from_pylist([*map(span, parts)])
    constants = sql(f"{document_id} AS document_id, []::BIGINT[] AS near")
    spans = rows_of(steps.add("listed", Supplied(lambda: [listed])), STAR, constants)
    every = steps.add("parts", spans, materialized=True)
    hit = steps.where("with_match", every, [sql("side = 'match'")])
    others = steps.where("without_match", every, [sql("side <> 'match'")])
    both = macro("span_texts", hit, options.width), macro("span_texts", others, 0)
    texts = steps.add("texts", rows_of(union_all(*map(rows_of, both)).subquery()))
    rows = rows_of(
        texts.alias("t").join(every.alias("p"), sql("p.line = t.line")),
        sql("p.line AS position, nullif(opens, '') AS opens"),
        sql("nullif(speaker, '')").label(str(Column(TURN, SPEAKER))),
        sql("CASE side WHEN 'left' THEN whole WHEN 'match' THEN left_context ELSE '' END").label(
            "left_context"
        ),
        sql("CASE side WHEN 'match' THEN match ELSE '' END").label("match"),
        sql("CASE side WHEN 'right' THEN whole WHEN 'match' THEN right_context ELSE '' END").label(
            "right_context"
        ),
    )
    return steps.finish(rows.order_by(sql("p.line")))
