-- One row for each pool that a unit holds, however often.
CREATE OR REPLACE MACRO _internal.unit_members(holdings) AS TABLE
SELECT document_id, unit_id, pool, sum(freq)::BIGINT AS freq FROM query_table(holdings) GROUP BY ALL;
