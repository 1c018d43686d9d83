-- One row: the numbers of rows and of columns that have a count, and n, from `with_shares`.
CREATE OR REPLACE MACRO _internal.table_shape(margins) AS TABLE
SELECT
    coalesce(round(sum(own_rows)), 0)::BIGINT AS height,
    coalesce(round(sum(own_columns)), 0)::BIGINT AS width,
    max(n) AS n
FROM query_table(margins);
