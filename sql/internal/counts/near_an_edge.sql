-- One row for each token whose window an edge cuts on one side. `room` is the number of tokens
-- between the two; the sides are those of the window that this edge cuts, for the token's row and
-- for its column. If `within` is 'document', no other edge is looked for.
CREATE OR REPLACE MACRO _internal.near_an_edge(stream, within, left_span, right_span) AS TABLE
WITH at_edges AS (
    SELECT unnest([min(block_id), max(block_id) - 1, max(block_id)]) AS block_id
    FROM query_table(stream)
    WHERE within = 'document'
    GROUP BY document_id
    UNION ALL
    SELECT block_id FROM query_table(stream) WHERE within <> 'document'
),
edge_runs AS (
    SELECT
        unit_id, ids, own_from, own_to,
        least(own_to, greatest(left_span, right_span)) AS opening_to,
        greatest(own_from, len(ids) + 1 - greatest(left_span, right_span)) AS closing_from
    FROM _internal.padded_runs_at(
        stream, 'at_edges', greatest(left_span, right_span), greatest(left_span, right_span)
    )
)
SELECT
    unit_id,
    unnest(ids[own_from : opening_to]) AS term_id,
    unnest(range(own_from - 1, opening_to)) AS room,
    left_span AS row_side, right_span AS column_side
FROM edge_runs
UNION ALL
SELECT
    unit_id,
    unnest(ids[closing_from : own_to]),
    len(ids) - unnest(range(closing_from, own_to + 1)),
    right_span, left_span
FROM edge_runs;
