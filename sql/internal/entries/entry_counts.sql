-- A row to each collocate in each relation of a headword. `f12` counts its lines, and `pos_lines` the
-- headword's in that part of speech, which lie in `pos_docs` documents. `spread` is `f12` with a cap on
-- what one document gives: two lines, or more where the documents are few and long. `has_form` tells
-- whether any of the wordings can be cited.
CREATE OR REPLACE MACRO _internal.entry_counts(word_lines, meetings) AS TABLE
WITH class_sizes AS (
    SELECT
        word_id, pos, count(*) AS pos_lines, count(DISTINCT document_id) AS pos_docs,
        greatest(2, pos_lines // (pos_docs * pos_docs)) AS cap
    FROM query_table(word_lines)
    GROUP BY word_id, pos
),
in_documents AS (
    SELECT word_id, l.pos, m.relation_id, m.collocate, count(*) AS times, max(m.plainness) AS plainness
    FROM query_table(meetings) AS m JOIN query_table(word_lines) AS l USING (word_id, line)
    GROUP BY word_id, l.pos, m.relation_id, m.collocate, l.document_id
)
SELECT
    word_id, pos, relation_id, collocate, pos_lines, pos_docs,
    sum(times)::BIGINT AS f12, count(*) AS docs, sum(least(times, cap))::BIGINT AS spread,
    max(times) / sum(times) AS largest_share, max(plainness) > 0 AS has_form
FROM in_documents JOIN class_sizes USING (word_id, pos)
GROUP BY word_id, pos, relation_id, collocate, pos_lines, pos_docs;
