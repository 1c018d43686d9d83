-- One row for each token in the window of a hit from `node_hits`. Where a hit has `further` tokens, the
-- right side starts from the last.
CREATE OR REPLACE MACRO _internal.node_pairs(hits, left_span, right_span, min_distance, further := 0) AS TABLE
SELECT unit_id, origin + edge AS address, distance, word_id, ids[edge + distance] AS collocate_id
FROM (
    SELECT *, CASE WHEN further > 0 AND distance > 0 THEN place + further ELSE place END AS edge
    FROM (SELECT *, unnest(_internal.window_offsets(left_span, right_span, min_distance)) AS distance FROM query_table(hits))
)
WHERE edge + distance BETWEEN 1 AND len(ids);
