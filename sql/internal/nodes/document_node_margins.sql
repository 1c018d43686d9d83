-- Each document's part of `node_margins`.
CREATE OR REPLACE MACRO _internal.document_node_margins(hits, cooccurring, convention, slots) AS TABLE
WITH node_totals AS (
    SELECT document_id, word_id AS term_id, count(*) FILTER (is_hit) AS freq, count(*) FILTER (NOT is_hit) AS row_sum
    FROM (
        SELECT document_id, word_id, true AS is_hit FROM query_table(hits)
        UNION ALL
        SELECT document_id, word_id, false FROM query_table(cooccurring)
    )
    GROUP BY ALL
)
SELECT document_id, term_id, freq, _internal.word_marginal(convention, freq, row_sum, slots) AS f1
FROM node_totals;
