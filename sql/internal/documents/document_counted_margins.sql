-- Each document's part of `counted_margins`.
CREATE OR REPLACE MACRO _internal.document_counted_margins(frequencies, cooccurring) AS TABLE
WITH as_words AS (
    SELECT document_id, word_id AS term_id, count(*) AS total FROM query_table(cooccurring) GROUP BY ALL
),
as_collocates AS (
    SELECT document_id, collocate_id AS term_id, count(*) AS total FROM query_table(cooccurring) GROUP BY ALL
)
SELECT document_id, term_id, f.freq, coalesce(r.total, 0) AS row_sum, coalesce(c.total, 0) AS column_sum
FROM query_table(frequencies) AS f
LEFT JOIN as_words AS r USING (document_id, term_id)
LEFT JOIN as_collocates AS c USING (document_id, term_id);
