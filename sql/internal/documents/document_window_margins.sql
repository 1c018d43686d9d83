-- Each document's part of `window_margins`.
CREATE OR REPLACE MACRO _internal.document_window_margins(frequencies, losses, slots) AS TABLE
WITH lost AS (
    SELECT document_id, term_id, sum(from_row)::BIGINT AS from_row, sum(from_column)::BIGINT AS from_column
    FROM query_table(losses)
    GROUP BY ALL
)
SELECT
    document_id, term_id, f.freq,
    f.freq * slots - coalesce(c.from_row, 0) AS row_sum,
    f.freq * slots - coalesce(c.from_column, 0) AS column_sum
FROM query_table(frequencies) AS f LEFT JOIN lost AS c USING (document_id, term_id);
