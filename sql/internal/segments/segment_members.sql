-- One row for each pool that a segment holds, however often.
CREATE OR REPLACE MACRO _internal.segment_members(holdings) AS TABLE
SELECT unit_id, segment_id, pool, sum(freq)::BIGINT AS freq FROM query_table(holdings) GROUP BY ALL;
