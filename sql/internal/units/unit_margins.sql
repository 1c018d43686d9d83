-- One row a pool of `unit_members`. Its f1 and f2 are the units that hold it, and so are no sums of
-- its row and column; but they stand in for those.
CREATE OR REPLACE MACRO _internal.unit_margins(members) AS TABLE
SELECT
    pool AS term_id, sum(freq)::BIGINT AS freq,
    count(*) AS row_sum, count(*) AS column_sum, count(*) AS f1, count(*) AS f2
FROM query_table(members)
GROUP BY pool;
