-- Imported pairs, with the table's sums in place of the marginals that they do not bring.
CREATE OR REPLACE MACRO _internal.imported_lines(brought) AS TABLE
WITH imported_sums AS (
    SELECT
        *,
        sum(f12) OVER (PARTITION BY word_id)::BIGINT AS row_sum,
        sum(f12) OVER (PARTITION BY collocate_id)::BIGINT AS column_sum,
        sum(f12) OVER ()::BIGINT AS total
    FROM query_table(brought)
)
SELECT
    word_id, collocate_id, f12, row_sum, column_sum,
    coalesce(f1, row_sum) AS f1, coalesce(f2, column_sum) AS f2, coalesce(n, total) AS n
FROM imported_sums;
