-- Pair counts with the unseen cells too, for some rows and columns that have a count.
CREATE OR REPLACE MACRO _internal.every_cell(counted, row_margins, column_margins) AS TABLE
SELECT
    r.term_id AS word_id, s.term_id AS collocate_id,
    coalesce(c.f12, 0) AS f12, coalesce(c.mass, 0) AS mass
FROM query_table(row_margins) AS r
CROSS JOIN query_table(column_margins) AS s
LEFT JOIN query_table(counted) AS c ON c.word_id = r.term_id AND c.collocate_id = s.term_id
WHERE r.own_rows > 0 AND s.own_columns > 0;
