-- Hits counted by their further columns and by the `group_id` of their units. A rate is of that
-- group's tokens. If `with_empty`, a group that has no hits has a row too.
CREATE OR REPLACE MACRO _internal.hit_counts(hits, groups, with_empty) AS TABLE
WITH in_units AS (SELECT *, count(*) AS hits_here FROM query_table(hits) GROUP BY ALL),
in_groups AS (
    SELECT h.* EXCLUDE (unit_id, hits_here), p.group_id, sum(h.hits_here)::BIGINT AS freq, count(*) AS docs
    FROM in_units AS h JOIN query_table(groups) AS p USING (unit_id)
    GROUP BY ALL
),
group_sizes AS (SELECT group_id, sum(tokens) AS tokens FROM query_table(groups) GROUP BY group_id)
SELECT
    s.group_id, c.* EXCLUDE (group_id) REPLACE (coalesce(c.freq, 0) AS freq, coalesce(c.docs, 0) AS docs),
    coalesce(1e6 * _internal.share(c.freq, s.tokens), 0) AS per_million
FROM group_sizes AS s LEFT JOIN in_groups AS c USING (group_id)
WHERE with_empty OR c.freq IS NOT NULL;
