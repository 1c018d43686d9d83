-- One row: how many `pairs` the segments have, from two `segment_members`, without making them. If
-- `is_half`, the two are the same, and a pair has one order.
CREATE OR REPLACE MACRO _internal.segment_pair_bound(row_members, column_members, is_half) AS TABLE
SELECT coalesce(sum(CASE WHEN is_half THEN r.size * (r.size - 1) // 2 ELSE r.size * c.size END), 0) AS pairs
FROM (SELECT segment_id, count(*) AS size FROM query_table(row_members) GROUP BY segment_id) AS r
JOIN (SELECT segment_id, count(*) AS size FROM query_table(column_members) GROUP BY segment_id) AS c USING (segment_id);
