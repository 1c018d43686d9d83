-- One row for each row and column of a table that a unit holds both of. A word is not paired with
-- itself: the column must have a word there that the row does not.
CREATE OR REPLACE MACRO _internal.unit_meetings(row_holdings, column_holdings) AS TABLE
WITH row_words AS (
    SELECT DISTINCT document_id, unit_id, pool, _internal.word_of(term_id) AS word FROM query_table(row_holdings)
),
column_words AS (
    SELECT DISTINCT unit_id, pool, _internal.word_of(term_id) AS word
    FROM query_table(column_holdings)
    WHERE unit_id IN (SELECT unit_id FROM row_words)
),
unit_rows AS (SELECT DISTINCT document_id, unit_id, pool AS word_id FROM row_words),
unit_columns AS (SELECT unit_id, pool AS collocate_id, count(*) AS size FROM column_words GROUP BY ALL),
shared_words AS (
    SELECT unit_id, r.pool AS word_id, c.pool AS collocate_id, count(*) AS size
    FROM row_words AS r JOIN column_words AS c USING (unit_id, word)
    GROUP BY ALL
)
SELECT document_id, word_id, collocate_id
FROM unit_rows JOIN unit_columns USING (unit_id)
ANTI JOIN shared_words USING (unit_id, word_id, collocate_id, size);
