"""Brings a database that older word rules cut up to today's, from the text that it holds."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.readers.piece import CLOSE, Piece
from colldb.readers.text import running_text
from colldb.runtime import progress
from colldb.store import documents, index
from colldb.store.blocks import BlockWriter
from colldb.store.lexicon import Lexicon
from colldb.store.session import Session
from colldb.text import marks
from colldb.text.language import Language
from colldb.text.stream import Numbers, lists, running_total, strings
from colldb.text.tokeniser import Tokeniser
from colldb.text.words import VERSION

BLOCKS_AT_ONCE = 8192

# No table says which documents were running text. Where some may have come as tokens, a file's kind
# and gaps tell: ready-made tokens have spaces between them, and never a line's end.
_RUNNING = r"""
CREATE TEMP TABLE running AS
WITH described AS (
    SELECT
        document_id, coalesce(source, document) AS origin,
        bool_or(
            tags IS NOT NULL OR heads IS NOT NULL OR (lemmas IS NOT NULL AND NOT $adds_lemmas)
        ) AS is_annotated,
        regexp_matches(origin, '\.(csv|tsv|xlsx|jsonl?|parquet)(\.\w+)?$', 'i')
            OR bool_or(regexp_matches(gaps, '[\t\r\n]|\x1f[^\x1f -]+\x1f')) AS is_typed
    FROM blocks JOIN catalogue USING (document_id)
    WHERE NOT regexp_matches(coalesce(source, ''), '\.(conllu?|vrt|vert)(\.\w+)?$', 'i')
        OR $all_are_running
    GROUP BY document_id, origin
),
chosen AS (
    SELECT document_id FROM described
    QUALIFY $all_are_running OR (
        bool_or(is_typed) OVER (PARTITION BY origin)
        AND NOT bool_or(is_annotated) OVER (PARTITION BY origin)
    )
)
SELECT document_id, $first_free - 1 + row_number() OVER (ORDER BY document_id) AS draft_id FROM chosen
"""
_TEXT = """
SELECT document_id, block_id, string_split(gaps, chr(31)) AS between_forms, list_resize(
    _internal.block_forms(words, cased_at, cased), len(string_split(gaps, chr(31)))
) AS forms
FROM blocks SEMI JOIN running USING (document_id)
WHERE block_id BETWEEN $first AND $last ORDER BY block_id
"""
# Where each region opens and closes, in the order of the marks.
_EDGES = """
WITH edges AS (
    SELECT rowid AS region, document_id, kind, depth, attributes,
        unnest([true, false]) AS opens, unnest([position, position + length - 1]) AS token
    FROM stored_regions SEMI JOIN running USING (document_id)
)
SELECT block_id, token - position, opens, kind, region::VARCHAR, attributes
FROM edges JOIN blocks ON blocks.document_id = edges.document_id
    AND position = token - (token - 1) % _internal.block_size()
WHERE block_id BETWEEN $first AND $last ORDER BY block_id, token, opens, depth DESC
"""
# The drafts take their documents' places, and all blocks are numbered in the documents' order.
_PUT_IN_PLACE = """
CREATE TEMP TABLE placed AS
SELECT b.* REPLACE (coalesce(r.document_id, b.document_id) AS document_id),
    row_number() OVER (ORDER BY coalesce(r.document_id, b.document_id), b.position) AS new_id
FROM blocks AS b LEFT JOIN running AS r ON r.draft_id = b.document_id
WHERE b.document_id NOT IN (SELECT document_id FROM running);
DELETE FROM blocks;
INSERT INTO blocks BY NAME
SELECT * EXCLUDE (new_id) REPLACE (new_id AS block_id) FROM placed ORDER BY new_id;

CREATE TEMP TABLE placed_attributes AS
SELECT attribute, new_id AS block_id, ids FROM token_attributes JOIN placed USING (block_id);
DELETE FROM token_attributes;
INSERT INTO token_attributes FROM placed_attributes ORDER BY attribute, block_id;
UPDATE contractions SET address = address + (new_id - block_id) * _internal.block_size()
FROM placed WHERE block_id = _internal.block_of(address);

DELETE FROM stored_regions WHERE document_id IN (SELECT document_id FROM running);
UPDATE stored_regions SET document_id = running.document_id
FROM running WHERE draft_id = stored_regions.document_id;
UPDATE catalogue SET tokens = sized.tokens
FROM (
    SELECT document_id, coalesce(sum(len(words)), 0) AS tokens
    FROM running LEFT JOIN placed USING (document_id) GROUP BY ALL
) AS sized
WHERE catalogue.document_id = sized.document_id;
DROP TABLE placed; DROP TABLE placed_attributes; DROP TABLE running
"""
_SPELT_OTHERWISE = """
SELECT term_id, term FROM terms
WHERE _internal.without_stand_ins(term, $older) <> _internal.without_stand_ins(term, $newer)
"""
_RESPELT = "list_transform({}, lambda id: coalesce($new[list_position($old, id)], id))"
_RESPELL = [
    f"""
    UPDATE blocks SET
        words = r.words, lemmas = r.lemmas, cased_at = r.places, cased = list_select(r.forms, r.places)
    FROM (
        SELECT *, list_filter(range(1, len(words) + 1), lambda i: forms[i] <> words[i]) AS places
        FROM (
            SELECT block_id, _internal.block_forms(b.words, cased_at, cased) AS forms,
                {_RESPELT.format("b.words")} AS words, {_RESPELT.format("b.lemmas")} AS lemmas
            FROM blocks AS b WHERE list_has_any(b.words, $old) OR list_has_any(b.lemmas, $old)
        )
    ) AS r
    WHERE blocks.block_id = r.block_id
    """,
    "UPDATE contractions SET word_id = coalesce($new[list_position($old, word_id)], word_id)",
    f"""
    UPDATE merged_units SET parts = {_RESPELT.format("parts")}
    WHERE layer IN (SELECT layer FROM merged_layers WHERE base IN ('word', 'lemma'))
    """,
]
_FORGET_DERIVED = "DELETE FROM word_frequencies; DELETE FROM positions; DELETE FROM merged_blocks"
_LAST_BLOCK = "SELECT coalesce(max(block_id), 0) FROM blocks"


def recut(session: Session, threads: int | None = None) -> bool:
    """Cut the running text again, if older rules cut it. Ready-made tokens stay, and only their
    words are spelt anew. Returns whether it did; `follow_change` must then come after."""
    settings = session.settings()
    language = Language.recorded(settings)
    if language.tokeniser == VERSION:
        return False
    session.set("tokeniser", VERSION)
    if not session.value(_LAST_BLOCK):
        return False
    from colldb.build.annotating import codes_following

    with progress.task("Cutting the text by today's word rules"):
        _respell(session, language)
        # A file of the first rules may hold ready-made tokens without saying so.
        all_are_running = language.tokeniser != "1" and "given_tokens" not in settings
        with codes_following(session):
            _cut_again(session, language, threads, all_are_running)
        session.run(_FORGET_DERIVED)
        documents.count_new_words(session, 1, session.value(_LAST_BLOCK))
        index.add(session, 1)
    progress.notice(
        f"The text that was already loaded now follows version {VERSION} of the word rules, not "
        f"version {language.tokeniser}. Some of its counts and positions may have changed."
    )
    return True


def _cut_again(
    session: Session, language: Language, threads: int | None, all_are_running: bool
) -> None:
    """Each document is written once more, as a draft with an id that is not in use."""
    writer = BlockWriter(session, language.lang)
    session.run(
        _RUNNING,
        adds_lemmas=language.tagger == "simplemma",
        all_are_running=all_are_running,
        first_free=writer.next_document,
    )
    if language.tagger in (None, "simplemma"):
        for table in Tokeniser(language, threads).stream(_texts(session, writer.next_block - 1)):
            writer.write(table)
    else:  # spaCy cut all of it
        session.run("DELETE FROM running")
    session.run(_PUT_IN_PLACE)


def _texts(session: Session, last_block: int) -> Iterator[object]:
    for _, blocks in groupby(_block_texts(session, last_block), lambda block: block[0]):
        yield marks.OWN_PARAGRAPHS  # it gets the regions that it had, and no others
        for piece in running_text((text for _, text in blocks), Piece(CLOSE), "A stored document"):
            yield piece.content


def _block_texts(session: Session, last_block: int) -> Iterator[tuple[int, str]]:
    """The text of each block of running text, with its document's id."""
    terms = session.table("SELECT term_id, term FROM terms ORDER BY term_id")
    ids, spellings = terms["term_id"].to_numpy(), terms["term"].combine_chunks()
    for first in progress.stage("Reading", range(1, last_block + 1, BLOCKS_AT_ONCE)):
        last = min(first + BLOCKS_AT_ONCE - 1, last_block)
        rows = session.table(_TEXT, first=first, last=last)
        if not len(rows):
            continue
        gaps, forms = (
            rows["between_forms"].combine_chunks(),
            rows["forms"].combine_chunks().flatten(),
        )
        places = np.searchsorted(ids, forms.fill_null(0).to_numpy())
        written = pc.if_else(forms.is_valid(), spellings.take(places), "")
        offsets = running_total(gaps.value_lengths().to_numpy())
        if edges := session.rows(_EDGES, first=first, last=last):
            written = _marked(written, edges, rows["block_id"].to_pylist(), offsets)
        tokens = pc.binary_join_element_wise(gaps.flatten(), written, "")
        texts = pc.binary_join(lists(tokens, offsets), "")
        yield from zip(rows["document_id"].to_pylist(), texts.to_pylist(), strict=True)


def _marked(
    forms: pa.Array, edges: list[tuple[Any, ...]], blocks: list[int], offsets: Numbers
) -> pa.Array:
    """The forms of some blocks, with the marks that give their regions again."""
    written, starts = forms.to_pylist(), dict(zip(blocks, offsets.tolist(), strict=False))
    for block, place, opens, kind, key, attributes in edges:
        at = starts[block] + place
        if opens:
            written[at] = marks.opening(kind, attributes, key) + written[at]
        else:
            written[at] += marks.closing(kind, key)
    return strings(written)


def _respell(session: Session, language: Language) -> None:
    changed = session.table(_SPELT_OTHERWISE, older=language.tokeniser, newer=VERSION)
    if len(changed):
        _, new = Lexicon(session, language.lang).terms(changed["term"].combine_chunks())
        for statement in _RESPELL:
            session.run(statement, old=changed["term_id"].to_pylist(), new=new.tolist())
