-- One row for each token in the window of a hit from `node_hits`.
CREATE OR REPLACE MACRO _internal.node_pairs(hits, left_span, right_span, min_distance) AS TABLE
SELECT unit_id, origin + place AS address, distance, word_id, ids[place + distance] AS collocate_id
FROM (
    SELECT *, unnest(_internal.window_offsets(left_span, right_span, min_distance)) AS distance
    FROM query_table(hits)
)
WHERE place + distance BETWEEN 1 AND len(ids);
