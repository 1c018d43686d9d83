-- Margins with each term's name. It stands for one row and one column, where it has a count.
CREATE OR REPLACE MACRO named_margins(margins, names := 'terms') AS TABLE
SELECT t.term, m.*, sign(m.row_sum) AS own_rows, sign(m.column_sum) AS own_columns
FROM query_table(margins) AS m JOIN query_table(names) AS t USING (term_id);
