-- One row a pool of `segment_members`, or with `by_unit` one in each unit. Its f1 and f2 are the
-- segments that hold it, and so are no sums of its row and column; but they stand in for those.
CREATE OR REPLACE MACRO _internal.segment_margins(members, by_unit := false) AS TABLE
SELECT
    CASE WHEN by_unit THEN unit_id END AS unit_id, pool AS term_id, sum(freq)::BIGINT AS freq,
    count(*) AS row_sum, count(*) AS column_sum, count(*) AS f1, count(*) AS f2
FROM query_table(members)
GROUP BY ALL;
