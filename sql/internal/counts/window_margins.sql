-- One row a term, with the sums of its row and its column in a window's table, found without
-- counting any pair: every token fills every slot of the window, less those cut off by an edge.
-- With `by_unit`, the frequencies and the rows are those of each unit.
CREATE OR REPLACE MACRO _internal.window_margins(
    stream, frequencies, within, left_span, right_span, min_distance, by_unit := false
) AS TABLE
WITH cut_off AS (
    SELECT
        CASE WHEN by_unit THEN unit_id END AS unit_id, term_id,
        sum(greatest(0, row_side - greatest(room, min_distance - 1)))::BIGINT AS from_row,
        sum(greatest(0, column_side - greatest(room, min_distance - 1)))::BIGINT AS from_column
    FROM _internal.near_an_edge(stream, within, left_span, right_span)
    GROUP BY ALL
),
with_losses AS (
    SELECT unit_id, term_id, max(freq) AS freq, max(from_row) AS from_row, max(from_column) AS from_column
    FROM (FROM query_table(frequencies) UNION ALL BY NAME FROM cut_off)
    GROUP BY ALL
)
SELECT
    unit_id, term_id, freq,
    freq * len(_internal.window_offsets(left_span, right_span, min_distance)) - coalesce(from_row, 0) AS row_sum,
    freq * len(_internal.window_offsets(left_span, right_span, min_distance)) - coalesce(from_column, 0) AS column_sum
FROM with_losses;
