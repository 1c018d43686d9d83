-- A contingency relation with the numbers of the smoothed table. The raw ones stay, as raw_f12...
CREATE OR REPLACE MACRO _internal.smoothed(tables, row_margins, column_margins, padding) AS TABLE
SELECT
    c.* REPLACE (
        c.mass + u.unseen * r.own_rows * s.own_columns AS f12, r.f1 AS f1, s.f2 AS f2, s.n AS n,
        _internal.expected(r.f1, s.f2, s.n) AS expected, s.p AS p
    ),
    c.f12 AS raw_f12, c.f1 AS raw_f1, c.f2 AS raw_f2, c.n AS raw_n, c.expected AS raw_expected
FROM query_table(tables) AS c
JOIN query_table(row_margins) AS r ON r.term_id = c.word_id
JOIN query_table(column_margins) AS s ON s.term_id = c.collocate_id
CROSS JOIN query_table(padding) AS u;
