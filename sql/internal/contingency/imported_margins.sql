-- One row for each term of `listed`, with its margins in `imported_lines`. Where lines disagree,
-- the greatest stands here.
CREATE OR REPLACE MACRO _internal.imported_margins(lines, listed) AS TABLE
WITH as_word AS (
    SELECT word_id AS term_id, max(row_sum) AS row_sum, max(f1) AS f1 FROM query_table(lines) GROUP BY 1
),
as_collocate AS (
    SELECT collocate_id AS term_id, max(column_sum) AS column_sum, max(f2) AS f2
    FROM query_table(lines)
    GROUP BY 1
)
SELECT
    t.*,
    coalesce(w.row_sum, 0) AS row_sum, coalesce(c.column_sum, 0) AS column_sum,
    coalesce(w.f1, 0) AS f1, coalesce(c.f2, 0) AS f2,
    (SELECT max(n) FROM query_table(lines)) AS n
FROM query_table(listed) AS t
LEFT JOIN as_word AS w USING (term_id)
LEFT JOIN as_collocate AS c USING (term_id);
