-- One row for each token in the window of a hit, which runs left from the hit's first token and
-- right from its last.
CREATE OR REPLACE MACRO _internal.hit_windows(stream, hits, left_span, right_span, min_distance) AS TABLE
WITH hit_edges AS (
    SELECT word_id, unnest([opening, closing]) AS address, unnest([false, true]) AS is_last
    FROM query_table(hits)
),
hit_blocks AS (SELECT DISTINCT _internal.block_of(address) AS block_id FROM hit_edges),
edge_tokens AS (
    SELECT s.unit_id, s.origin, s.ids, e.address - s.origin AS place, e.word_id, e.is_last
    FROM hit_edges AS e
    JOIN _internal.padded_runs_at(stream, 'hit_blocks', left_span, right_span) AS s
        ON s.block_id = _internal.block_of(e.address)
        AND e.address - s.origin BETWEEN s.own_from AND s.own_to
),
first_tokens AS (FROM edge_tokens WHERE NOT is_last),
last_tokens AS (FROM edge_tokens WHERE is_last)
FROM _internal.node_pairs('first_tokens', left_span, 0, min_distance)
UNION ALL
FROM _internal.node_pairs('last_tokens', 0, right_span, min_distance);
