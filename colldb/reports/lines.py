"""From spans of a layer to the text that they stand in."""

from colldb.query.view import CorpusView
from colldb.store.steps import Query, Step, Steps, macro


def with_text(
    steps: Steps, view: CorpusView, spans: Query, width: int, **how: object
) -> tuple[Step, Step]:
    """`spans` has `line, document_id, opening, closing, near`. Returns it as a step, and a step
    with each line's `position, left_context, match, right_context`."""
    given = placed = steps.add("spans", spans, materialized=True)
    if view.is_merged:
        placed = steps.add("word_spans", macro("in_words", given, view.layer), materialized=True)
    return given, steps.add("lines", macro("span_texts", placed, width, **how))
