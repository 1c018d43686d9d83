-- One row a term, with the sums of its row and its column in a window's table, found without
-- counting any pair: every token fills every slot of the window, less those cut off by an edge.
CREATE OR REPLACE MACRO window_margins(
    stream, frequencies, within, left_span, right_span, min_distance
) AS TABLE
WITH edge_blocks AS (
    SELECT unnest([min(block_id), max(block_id) - 1, max(block_id)]) AS block_id
    FROM query_table(stream)
    WHERE within = 'document'
    GROUP BY document_id
    UNION ALL
    SELECT block_id FROM query_table(stream) WHERE within <> 'document'
),
edge_stretches AS (
    SELECT
        ids, own_from, own_to,
        least(own_to, greatest(left_span, right_span)) AS opening_to,
        greatest(own_from, len(ids) + 1 - greatest(left_span, right_span)) AS closing_from
    FROM stretches_at(
        stream, 'edge_blocks', greatest(left_span, right_span), greatest(left_span, right_span)
    )
),
-- `room` is the number of tokens between a token and the edge.
near_an_edge AS (
    SELECT
        unnest(ids[own_from : opening_to]) AS term_id,
        unnest(range(own_from - 1, opening_to)) AS room,
        left_span AS row_side, right_span AS column_side
    FROM edge_stretches
    UNION ALL
    SELECT
        unnest(ids[closing_from : own_to]),
        len(ids) - unnest(range(closing_from, own_to + 1)),
        right_span, left_span
    FROM edge_stretches
),
cut_off AS (
    SELECT
        term_id,
        sum(greatest(0, row_side - greatest(room, min_distance - 1)))::BIGINT AS from_row,
        sum(greatest(0, column_side - greatest(room, min_distance - 1)))::BIGINT AS from_column
    FROM near_an_edge
    GROUP BY term_id
)
SELECT
    term_id, f.freq,
    f.freq * len(window_offsets(left_span, right_span, min_distance))
        - coalesce(c.from_row, 0) AS row_sum,
    f.freq * len(window_offsets(left_span, right_span, min_distance))
        - coalesce(c.from_column, 0) AS column_sum
FROM query_table(frequencies) AS f LEFT JOIN cut_off AS c USING (term_id);
