-- One row for each token in the window around a match, with the match's first and last address.
CREATE OR REPLACE MACRO _internal.near_hits(matches, left_span, right_span, min_distance) AS TABLE
SELECT
    document_id, origin + opening AS opening, origin + closing AS closing,
    origin + spot AS near, ids[spot] AS id
FROM (
    SELECT *, distance + CASE WHEN distance < 0 THEN opening ELSE closing END AS spot
    FROM (
        SELECT *, unnest(_internal.window_offsets(left_span, right_span, min_distance)) AS distance
        FROM query_table(matches)
    )
)
WHERE spot BETWEEN 1 AND len(ids);
