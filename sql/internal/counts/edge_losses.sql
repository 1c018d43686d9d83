-- One row for each token near an edge, with the slots that its row and its column lose there.
CREATE OR REPLACE MACRO _internal.edge_losses(stream, within, left_span, right_span, min_distance) AS TABLE
SELECT
    document_id, term_id,
    greatest(0, row_side - greatest(room, min_distance - 1)) AS from_row,
    greatest(0, column_side - greatest(room, min_distance - 1)) AS from_column
FROM _internal.near_an_edge(stream, within, left_span, right_span);
