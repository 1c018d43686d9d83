-- The margins of a smoothed table, which is never built. Each cell of the rows and columns that
-- have a count holds `unseen`, from the one row of `padding`, and a seen cell holds its mass more.
-- `masses` has the sums of those, as f1, f2 and n.
CREATE OR REPLACE MACRO _internal.smoothed_margins(margins, masses, padding) AS TABLE
SELECT
    COLUMNS('^(term_id|freq|row_sum|column_sum|own_rows|own_columns|row_place|column_place)$'),
    coalesce(s.f1, 0) + u.unseen * t.width * m.own_rows AS f1,
    coalesce(s.f2, 0) + u.unseen * t.height * m.own_columns AS f2,
    max(s.n) OVER () + u.unseen * t.height * t.width AS n
FROM query_table(margins) AS m
LEFT JOIN (SELECT term_id AS id, f1, f2, n FROM query_table(masses)) AS s ON s.id = m.term_id
CROSS JOIN _internal.table_shape(margins) AS t
CROSS JOIN query_table(padding) AS u;
