-- The rows of a stream as spans, each with its number among the equal stretches that its `test_id` in
-- some `groups` is cut into. A stretch has about `wanted` tokens, but at least 512, and at least 1/3000
-- of its group. No edge is added, so the counts by stretch add up to the whole's.
CREATE OR REPLACE MACRO _internal.long_stretches(groups, stream, wanted) AS TABLE
WITH group_lengths AS (
    SELECT
        unit_id, test_id, sum(tokens) OVER (PARTITION BY group_id, test_id)::BIGINT AS total,
        greatest(wanted, sum(tokens) OVER (PARTITION BY group_id) / 3000) AS length
    FROM query_table(groups)
),
unit_cuts AS (
    SELECT unit_id, test_id, total, greatest(1, max(least(round(total / length), total // 512)))::BIGINT AS pieces
    FROM group_lengths
    GROUP BY ALL
)
SELECT
    unit_id, origin + 1 AS first, origin + len(ids) AS last, coalesce(starts[1] = 1, false) AS is_edge,
    ((sum(len(ids)) OVER (PARTITION BY test_id ORDER BY origin) - len(ids)) * pieces // total)::INTEGER AS stretch
FROM query_table(stream) JOIN unit_cuts USING (unit_id)
ORDER BY origin;
