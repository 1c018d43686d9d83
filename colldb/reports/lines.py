"""From spans of a layer to the text that they stand in."""

from collections.abc import Sequence

from colldb.errors import flag
from colldb.query import regions
from colldb.query.columns import described_by, metadata_columns, region_column
from colldb.query.hits import Hits
from colldb.query.regions import TURN, Column
from colldb.query.view import CorpusView
from colldb.readers.grids import key
from colldb.store.database import Database
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import Expression, sql
from colldb.store.queries import Query
from colldb.store.steps import Step, Steps, macro
from colldb.text.stream import Numbers

LINE_COLUMNS = ("position", "left_context", "match", "right_context")
SENTENCE_WIDTH = 50  # words on each side of a hit, past which an example is cut
SENTENCE_ENDS = ("sentence_first", "sentence_last")


def sentences_of(hits: Hits) -> tuple[Numbers, Numbers]:
    """The first and the last position of each hit's sentence, or sentences if it runs over several."""
    first, _ = hits.batch.bounds(hits.first, "sentence")
    _, last = hits.batch.bounds(hits.last, "sentence")
    return first, last


def with_text(
    steps: Steps,
    view: CorpusView,
    spans: Query,
    width: int,
    *,
    in_sentence: bool = False,
    shows_near: bool = False,
    **how: object,
) -> tuple[Step, Step]:
    """`spans` has `line, document_id, opening, closing, near`, and with `in_sentence` the addresses
    `SENTENCE_ENDS`. Returns it as a step, and a step with each line's `position, left_context,
    match, right_context, whole, length`."""
    if not in_sentence:
        spans = spans.add_columns(*(sql("NULL::BIGINT").label(name) for name in SENTENCE_ENDS))
    given = placed = steps.add("spans", spans, materialized=True)
    if view.is_merged:
        placed = steps.add("word_spans", macro("in_words", given, view.layer), materialized=True)
    lines = steps.add("lines", macro("span_texts", placed, width, **how))
    if shows_near:
        far = steps.add("far_spans", macro("far_partners", placed, width), materialized=True)
        texts = steps.add("far_texts", macro("span_texts", far, 0, **how))
        lines = steps.add("longer_lines", macro("with_far_texts", lines, far, texts))
    return given, lines


def shown_names(database: SqlExecutor, show: str | Sequence[str] | None) -> list[str]:
    """The columns and attributes that --show names. `all` has those of turns too."""
    names = show.split(",") if isinstance(show, str) else show or []
    if list(names) == ["all"]:
        of_turns = (str(Column(TURN, name)) for name in regions.attributes(database, TURN))
        return [*metadata_columns(database), *of_turns]
    return list(dict.fromkeys(names))


def shown_metadata(
    database: Database, names: Sequence[str], taken: Sequence[str]
) -> dict[str, Expression]:
    """Each column of `Spans.units`, by its name in a result. One whose name is `taken` gets a 2."""
    shown = {}
    for name in names:
        label = name.strip() if region_column(database, name) else key(name)
        shown[f"{label}_2" if label in taken else label] = described_by(
            database, flag("show"), name, "all"
        )
    return shown
