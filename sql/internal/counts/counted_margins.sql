-- One row a term, with the sums of its row and its column in some pair counts. Where those and the
-- frequencies are by unit, so are the rows.
CREATE OR REPLACE MACRO _internal.counted_margins(counted, frequencies) AS TABLE
SELECT
    unit_id, term_id, coalesce(sum(freq), 0)::BIGINT AS freq,
    coalesce(sum(as_word), 0)::BIGINT AS row_sum, coalesce(sum(as_collocate), 0)::BIGINT AS column_sum
FROM (
    SELECT NULL::INTEGER AS unit_id WHERE false
    UNION ALL BY NAME
    FROM query_table(frequencies)
    UNION ALL BY NAME
    SELECT *, word_id AS term_id, f12 AS as_word FROM query_table(counted)
    UNION ALL BY NAME
    SELECT *, collocate_id AS term_id, f12 AS as_collocate FROM query_table(counted)
)
GROUP BY unit_id, term_id;
