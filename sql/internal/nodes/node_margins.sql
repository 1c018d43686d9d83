-- One row for each node that has hits, with its margins as a row of the table. Its frequency is the
-- number of its hits. With `by_unit`, the counts and the rows are those of each unit.
CREATE OR REPLACE MACRO _internal.node_margins(hits, counted, convention, slots, by_unit := false) AS TABLE
WITH node_totals AS (
    SELECT unit_id, word_id AS term_id, count(is_hit) AS freq, coalesce(sum(f12), 0)::BIGINT AS row_sum
    FROM (
        SELECT CASE WHEN by_unit THEN unit_id END AS unit_id, word_id, true AS is_hit FROM query_table(hits)
        UNION ALL BY NAME
        FROM query_table(counted)
    )
    GROUP BY unit_id, word_id
)
SELECT *, _internal.word_marginal(convention, freq, row_sum, slots) AS f1, sign(row_sum) AS own_rows
FROM node_totals;
