-- One row a term, with the sums of its row and its column, and of the table, over the cells' mass.
CREATE OR REPLACE MACRO _internal.table_margins(counted) AS TABLE
WITH row_sums AS (SELECT word_id AS term_id, sum(mass) AS f1 FROM query_table(counted) GROUP BY 1),
column_sums AS (SELECT collocate_id AS term_id, sum(mass) AS f2 FROM query_table(counted) GROUP BY 1)
SELECT term_id, coalesce(r.f1, 0) AS f1, coalesce(c.f2, 0) AS f2, sum(c.f2) OVER () AS n
FROM row_sums AS r FULL JOIN column_sums AS c USING (term_id);
