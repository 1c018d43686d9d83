-- One row for each node that has hits, with its margins as a row of the table. Its frequency is the
-- number of its hits.
CREATE OR REPLACE MACRO _internal.node_margins(hits, counted, convention, slots) AS TABLE
WITH node_totals AS (
    SELECT word_id AS term_id, sum(freq)::BIGINT AS freq, sum(f12)::BIGINT AS row_sum
    FROM (
        SELECT word_id, 1 AS freq, 0 AS f12 FROM query_table(hits)
        UNION ALL
        SELECT word_id, 0, f12 FROM query_table(counted)
    )
    GROUP BY word_id
)
SELECT *, _internal.word_marginal(convention, freq, row_sum, slots) AS f1, sign(row_sum) AS own_rows
FROM node_totals;
