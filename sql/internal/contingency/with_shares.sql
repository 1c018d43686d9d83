-- Margins with the number of rows and of columns that each word stands for: one of each, where it
-- has a count.
CREATE OR REPLACE MACRO _internal.with_shares(margins) AS TABLE
SELECT *, sign(row_sum) AS own_rows, sign(column_sum) AS own_columns FROM query_table(margins);
