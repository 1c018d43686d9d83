-- Each document's part of `counted_margins`.
CREATE OR REPLACE MACRO _internal.document_counted_margins(frequencies, cooccurring) AS TABLE
SELECT
    document_id, term_id,
    sum(freq)::BIGINT AS freq, sum(as_word)::BIGINT AS row_sum, sum(as_collocate)::BIGINT AS column_sum
FROM (
    SELECT document_id, term_id, freq, 0 AS as_word, 0 AS as_collocate FROM query_table(frequencies)
    UNION ALL
    SELECT document_id, word_id, 0, 1, 0 FROM query_table(cooccurring)
    UNION ALL
    SELECT document_id, collocate_id, 0, 0, 1 FROM query_table(cooccurring)
)
GROUP BY ALL;
