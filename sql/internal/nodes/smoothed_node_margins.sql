-- `node_margins` in a smoothed table, where a node is one more row. If `is_weighted`, its f1 is the
-- mass of its cells in `counted`.
CREATE OR REPLACE MACRO _internal.smoothed_node_margins(nodes, counted, margins, padding, is_weighted) AS TABLE
SELECT r.* REPLACE (
    CASE WHEN is_weighted THEN coalesce(c.mass, 0) ELSE r.f1 END + u.unseen * t.width * r.own_rows AS f1
)
FROM query_table(nodes) AS r
LEFT JOIN (SELECT word_id, sum(mass) AS mass FROM query_table(counted) GROUP BY word_id) AS c
    ON c.word_id = r.term_id
CROSS JOIN _internal.table_shape(margins) AS t
CROSS JOIN query_table(padding) AS u;
