"""From spans of a layer to the text that they stand in."""

from colldb.ingest.text.stream import Numbers
from colldb.query.hits import Hits
from colldb.query.view import CorpusView
from colldb.store.steps import Query, Step, Steps, macro, sql

SENTENCE_WIDTH = 50  # words on each side of a hit, past which an example is cut
SENTENCE_ENDS = ("sentence_first", "sentence_last")


def sentences_of(hits: Hits) -> tuple[Numbers, Numbers]:
    """The first and the last position of each hit's sentence, or sentences if it runs over several."""
    first, _ = hits.segment.units(hits.first, "sentence")
    _, last = hits.segment.units(hits.last, "sentence")
    return first, last


def with_text(
    steps: Steps,
    view: CorpusView,
    spans: Query,
    width: int,
    *,
    in_sentence: bool = False,
    **how: object,
) -> tuple[Step, Step]:
    """`spans` has `line, document_id, opening, closing, near`, and with `in_sentence` the addresses
    `SENTENCE_ENDS`. Returns it as a step, and a step with each line's `position, left_context,
    match, right_context, whole`."""
    if not in_sentence:
        spans = spans.add_columns(*(sql("NULL::BIGINT").label(name) for name in SENTENCE_ENDS))
    given = placed = steps.add("spans", spans, materialized=True)
    if view.is_merged:
        placed = steps.add("word_spans", macro("in_words", given, view.layer), materialized=True)
    return given, steps.add("lines", macro("span_texts", placed, width, **how))
