-- Simple Good-Turing (Gale and Sampson). One row for each count f12 in a whole table. `unseen` is
-- the estimate for each empty cell, and `mass` what a cell with this count gets beyond that. The
-- fit is valid where its `slope` is below -1.
CREATE OR REPLACE MACRO _internal.good_turing(counted, margins) AS TABLE
WITH counts_of_counts AS (
    SELECT f12, f12::DOUBLE AS r, count(*)::DOUBLE AS cells FROM query_table(counted) GROUP BY ALL
),
-- Each count's cells are spread over the gap between its neighbours.
averaged AS (
    SELECT
        *,
        lag(r, 1, 0) OVER ascending AS below,
        lead(r) OVER ascending AS above,
        lead(cells) OVER ascending AS cells_above,
        2 * cells / (coalesce(above, 2 * r - below) - below) AS z
    FROM counts_of_counts
    WINDOW ascending AS (ORDER BY r)
),
fitted AS (
    SELECT
        *,
        CASE WHEN count(*) OVER () > 1 THEN regr_slope(ln(z), ln(r)) OVER () ELSE 0 END AS slope,
        (r + 1) * pow((r + 1) / r, slope) AS by_line,
        (r + 1) * cells_above / cells AS by_turing,
        (r + 1) / cells * sqrt(cells_above * (1 + cells_above / cells)) AS deviation
    FROM averaged
),
-- Turing's estimate serves until it first fails to differ significantly from the line's.
estimated AS (
    SELECT
        *,
        CASE
            WHEN bool_and(
                coalesce(above = r + 1, false) AND abs(by_turing - by_line) > 1.96 * deviation
            ) OVER (ORDER BY r) THEN by_turing
            ELSE by_line
        END AS estimate,
        sum(CASE WHEN r = 1 THEN cells ELSE 0 END) OVER () AS seen_once
    FROM fitted
)
SELECT
    e.f12, e.slope,
    coalesce(e.seen_once / nullif(t.height * t.width - sum(e.cells) OVER (), 0), 0) AS unseen,
    e.estimate * (sum(e.r * e.cells) OVER () - e.seen_once) / sum(e.estimate * e.cells) OVER ()
        - unseen AS mass
FROM estimated AS e, _internal.table_shape(margins) AS t;
