-- A contingency relation with df, the number of columns that hold each word, and their number.
CREATE OR REPLACE MACRO _internal.with_spread(tables, counted, margins) AS TABLE
SELECT c.*, d.df, t.width AS documents
FROM query_table(tables) AS c
JOIN (SELECT word_id, count(*) AS df FROM query_table(counted) GROUP BY 1) AS d USING (word_id)
CROSS JOIN _internal.table_shape(margins) AS t;
