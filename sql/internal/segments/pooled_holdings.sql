-- The holdings of the members of pools, which count for their pools.
CREATE OR REPLACE MACRO _internal.pooled_holdings(holdings, members) AS TABLE
SELECT h.unit_id, h.segment_id, m.pool, h.term_id, h.freq
FROM query_table(holdings) AS h JOIN query_table(members) AS m USING (term_id);
