-- One row: the numbers of rows and of columns that have a count, and n.
CREATE OR REPLACE MACRO table_shape(margins) AS TABLE
SELECT
    count(*) FILTER (row_sum > 0) AS height, count(*) FILTER (column_sum > 0) AS width, max(n) AS n
FROM query_table(margins);
