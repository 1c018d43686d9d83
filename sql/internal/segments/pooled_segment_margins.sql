-- Like `pooled_margins`, but a segment that holds several of a pool's terms counts once. `members` is
-- from `segment_members`, `labelled` has each pool's label, and `margins` are those of the terms.
CREATE OR REPLACE MACRO _internal.pooled_segment_margins(members, labelled, margins, alpha) AS TABLE
SELECT m.*, l.term, t.n, pow(m.f2, alpha) / t.raised AS p, 1 AS own_rows, 1 AS own_columns
FROM _internal.segment_margins(members) AS m
JOIN (SELECT pool AS term_id, any_value(label) AS term FROM query_table(labelled) GROUP BY pool) AS l USING (term_id)
CROSS JOIN (SELECT max(n) AS n, max(raised) AS raised FROM query_table(margins)) AS t;
