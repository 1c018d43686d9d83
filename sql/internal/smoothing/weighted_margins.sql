-- One row a term, with the f1, f2 and n of a window's table in which co-occurrences are weighted by
-- distance. They are found as in `window_margins`.
CREATE OR REPLACE MACRO _internal.weighted_margins(
    stream, margins, within, left_span, right_span, min_distance
) AS TABLE
WITH cut_off AS (
    SELECT
        term_id,
        sum(_internal.weight_of_slots(range(greatest(room + 1, min_distance), row_side + 1))) AS from_row,
        sum(_internal.weight_of_slots(range(greatest(room + 1, min_distance), column_side + 1))) AS from_column
    FROM _internal.near_an_edge(stream, within, left_span, right_span)
    GROUP BY term_id
),
uncut AS (
    SELECT *, freq * _internal.weight_of_slots(_internal.window_offsets(left_span, right_span, min_distance)) AS whole
    FROM query_table(margins)
)
SELECT
    term_id,
    sign(m.row_sum) * (m.whole - coalesce(c.from_row, 0)) AS f1,
    sign(m.column_sum) * (m.whole - coalesce(c.from_column, 0)) AS f2,
    fsum(m.whole - coalesce(c.from_row, 0)) OVER () AS n
FROM uncut AS m LEFT JOIN cut_off AS c USING (term_id);
