-- The terms of some tokens (`term_id, document_id, is_capitalised`) that are seen twice, and are
-- neither names nor the habit of one document among many. Where a sixth of the tokens look like names,
-- as German's nouns do, capitals tell nothing.
CREATE OR REPLACE MACRO _internal.general_words(given_tokens) AS TABLE
WITH by_document AS (
    SELECT term_id, document_id, count(*) AS freq, sum(is_capitalised::INTEGER) AS capitalised
    FROM query_table(given_tokens) GROUP BY ALL
),
document_shares AS (
    SELECT document_id, sum(freq) / sum(sum(freq)) OVER () AS part FROM by_document GROUP BY document_id
),
by_term AS (
    SELECT
        term_id, sum(freq)::BIGINT AS freq, sum(capitalised) > 0.8 * sum(freq) AS is_name,
        max(freq) / sum(freq) > greatest(0.5, 3 * arg_max(part, (freq, part))) AS is_habit
    FROM by_document JOIN document_shares USING (document_id)
    GROUP BY term_id
)
SELECT term_id, freq FROM by_term
WHERE freq >= 2 AND NOT is_habit
    AND (NOT is_name OR (SELECT 6 * sum(freq * is_name::INTEGER) > sum(freq) FROM by_term));
