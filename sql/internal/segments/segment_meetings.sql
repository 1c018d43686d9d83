-- One row for each row and column of a table that a segment holds both of. A word is not paired with
-- itself: the column must have a word there that the row does not.
CREATE OR REPLACE MACRO _internal.segment_meetings(row_holdings, column_holdings) AS TABLE
WITH row_words AS (
    SELECT DISTINCT unit_id, segment_id, pool, _internal.word_of(term_id) AS word FROM query_table(row_holdings)
),
column_words AS (
    SELECT DISTINCT segment_id, pool, _internal.word_of(term_id) AS word
    FROM query_table(column_holdings)
    WHERE segment_id IN (SELECT segment_id FROM row_words)
),
segment_rows AS (SELECT DISTINCT unit_id, segment_id, pool AS word_id FROM row_words),
segment_columns AS (SELECT segment_id, pool AS collocate_id, count(*) AS size FROM column_words GROUP BY ALL),
shared_words AS (
    SELECT segment_id, r.pool AS word_id, c.pool AS collocate_id, count(*) AS size
    FROM row_words AS r JOIN column_words AS c USING (segment_id, word)
    GROUP BY ALL
)
SELECT unit_id, word_id, collocate_id
FROM segment_rows JOIN segment_columns USING (segment_id)
ANTI JOIN shared_words USING (segment_id, word_id, collocate_id, size);
