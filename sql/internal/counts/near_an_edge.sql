-- One row for each token whose window an edge cuts on one side. `room` is the number of tokens
-- between the two; the sides are those of the window that this edge cuts, for the token's row and
-- for its column.
CREATE OR REPLACE MACRO _internal.near_an_edge(stream, within, left_span, right_span) AS TABLE
WITH at_edges AS (FROM _internal.edge_blocks(stream, within)),
edge_stretches AS (
    SELECT
        document_id, ids, own_from, own_to,
        least(own_to, greatest(left_span, right_span)) AS opening_to,
        greatest(own_from, len(ids) + 1 - greatest(left_span, right_span)) AS closing_from
    FROM _internal.stretches_at(
        stream, 'at_edges', greatest(left_span, right_span), greatest(left_span, right_span)
    )
)
SELECT
    document_id,
    unnest(ids[own_from : opening_to]) AS term_id,
    unnest(range(own_from - 1, opening_to)) AS room,
    left_span AS row_side, right_span AS column_side
FROM edge_stretches
UNION ALL
SELECT
    document_id,
    unnest(ids[closing_from : own_to]),
    len(ids) - unnest(range(closing_from, own_to + 1)),
    right_span, left_span
FROM edge_stretches;
