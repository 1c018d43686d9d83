-- One row a term, with the sums of its row and its column in a window's table, found without
-- counting any pair: every token fills every slot of the window, less those cut off by an edge.
CREATE OR REPLACE MACRO _internal.window_margins(
    stream, frequencies, within, left_span, right_span, min_distance
) AS TABLE
WITH cut_off AS (
    SELECT term_id, sum(from_row)::BIGINT AS from_row, sum(from_column)::BIGINT AS from_column
    FROM _internal.edge_losses(stream, within, left_span, right_span, min_distance)
    GROUP BY term_id
)
SELECT
    term_id, f.freq,
    f.freq * len(_internal.window_offsets(left_span, right_span, min_distance))
        - coalesce(c.from_row, 0) AS row_sum,
    f.freq * len(_internal.window_offsets(left_span, right_span, min_distance))
        - coalesce(c.from_column, 0) AS column_sum
FROM query_table(frequencies) AS f LEFT JOIN cut_off AS c USING (term_id);
