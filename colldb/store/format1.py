"""Temporary views that let a file of format 1 be read as one of format 2, without a write."""

from colldb.store.session import Session, quoted, text_literal

# `positions` names only the blocks here: each term seems to stand first in those that hold it.
_VIEWS = r"""
CREATE OR REPLACE TEMP VIEW positions AS
SELECT layer, term_id, 0 AS first_block,
    list_transform(block_ids, lambda b: b * 128::BIGINT + 1) AS offsets
FROM (SELECT '' AS layer, * FROM main.postings UNION ALL FROM main.merged_postings);
CREATE OR REPLACE TEMP VIEW token_attributes AS
SELECT '' AS attribute, 0 AS block_id, []::INTEGER[] AS ids WHERE false;
CREATE OR REPLACE TEMP VIEW contractions AS
SELECT 0::BIGINT AS address, 0 AS size, 0 AS form_id, 0 AS word_id WHERE false;
CREATE OR REPLACE TEMP VIEW outdated_documents AS
SELECT document_id FROM main.blocks WHERE lemmas IS NOT NULL OR tags IS NOT NULL OR heads IS NOT NULL
UNION
SELECT document_id FROM main.catalogue
WHERE regexp_matches(source, '\.(conllu?|vrt|vert)(\.\w+)?$', 'i');
"""
_NEW_TERMS = """
SELECT (SELECT coalesce(max(term_id), 0) FROM terms) + row_number() OVER (ORDER BY term), term
FROM (SELECT label AS term FROM labels UNION SELECT '_') ANTI JOIN terms USING (term)
"""


def stand_ins(session: Session) -> str:
    """The script that makes the views. The session is left with some of them."""
    file = quoted(session.value("SELECT current_database()"))

    def with_rows(table: str, rows: list[str]) -> str:
        if not rows:
            return ""
        return (
            f"CREATE OR REPLACE TEMP VIEW {table} AS\n"
            f"FROM {file}.main.{table} UNION ALL VALUES {', '.join(rows)};\n"
        )

    terms = [f"({number}, {text_literal(term)})" for number, term in session.rows(_NEW_TERMS)]
    session.run(_VIEWS)
    settings = ["('given_tokens', 'true')"] if _has_given_tokens(session) else []
    return _VIEWS.lstrip() + with_rows("terms", terms) + with_rows("settings", settings)


def _has_given_tokens(session: Session) -> bool:
    if session.rows("FROM labels LIMIT 1"):
        return True
    is_lemmatised_here = session.settings().get("tagger") == "simplemma"
    return not is_lemmatised_here and bool(session.rows("FROM outdated_documents LIMIT 1"))
