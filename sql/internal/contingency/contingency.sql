-- One row a pair, with its words and every number that a measure takes. The margins of the rows
-- and of the columns are `named_margins` or `pooled_margins`.
CREATE OR REPLACE MACRO _internal.contingency(counted, row_margins, column_margins, is_window := true) AS TABLE
SELECT
    r.term AS word, s.term AS collocate, c.*,
    r.f1, s.f2, s.n, _internal.expected(r.f1, s.f2, s.n) AS expected,
    coalesce(r.freq, r.f1) AS word_freq, coalesce(s.freq, s.f2) AS collocate_freq, s.p,
    is_window AS in_window
FROM query_table(counted) AS c
JOIN query_table(row_margins) AS r ON r.term_id = c.word_id
JOIN query_table(column_margins) AS s ON s.term_id = c.collocate_id;
