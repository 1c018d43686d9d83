-- One row for each token in the window of a hit from `node_hits`. Where a hit has `further` tokens, the
-- right side starts from the last.
CREATE OR REPLACE MACRO _internal.node_pairs(hits, left_span, right_span, min_distance, further := 0) AS TABLE
SELECT
    unit_id, origin + place + CASE WHEN distance > 0 THEN further ELSE 0 END AS address, distance, word_id,
    ids[address - origin + distance] AS collocate_id
FROM (
    SELECT *, unnest(_internal.window_offsets(left_span, right_span, min_distance)) AS distance
    FROM query_table(hits)
)
WHERE address - origin + distance BETWEEN 1 AND len(ids);
