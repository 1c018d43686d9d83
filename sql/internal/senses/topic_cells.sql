-- The positive cells of a matrix of words by contexts, with their `ppmi_alpha`. `pairs` has a row
-- `low, high` each time two words meet. Words are numbered by rank, and the first `contexts` are
-- contexts too.
CREATE OR REPLACE MACRO _internal.topic_cells(pairs, contexts) AS TABLE
WITH met AS (
    SELECT low, high, count(*) AS f12 FROM query_table(pairs) WHERE low < contexts AND low < high GROUP BY ALL
),
cells AS (
    SELECT high AS word, low AS context, f12 FROM met
    UNION ALL
    SELECT low, high, f12 FROM met WHERE high < contexts
),
row_sums AS (SELECT word, sum(f12)::DOUBLE AS f1 FROM cells GROUP BY word),
column_sums AS (SELECT context, sum(f12)::DOUBLE AS f2 FROM cells GROUP BY context),
column_shares AS (
    SELECT context, f2, f2 ** 0.75 / (SELECT list_sum(list(f2 ** 0.75 ORDER BY f2)) FROM column_sums) AS p
    FROM column_sums
)
SELECT word, context, ppmi_alpha(f12, f1, f2, NULL, p)::FLOAT AS score
FROM cells JOIN row_sums USING (word) JOIN column_shares USING (context)
WHERE f12 > f1 * p;
