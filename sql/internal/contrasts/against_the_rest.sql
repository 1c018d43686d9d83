-- One row for each group and each of some `collocate_totals`: the pair's numbers in that group (a) and
-- in all the others (b).
CREATE OR REPLACE MACRO _internal.against_the_rest(cells, overall, in_window) AS TABLE
WITH in_groups AS (
    SELECT
        group_id, item, any_value(bin) AS bin, sum(f12)::BIGINT AS f12, sum(f2)::BIGINT AS f2,
        sum(freq)::BIGINT AS freq, count(DISTINCT document_id) FILTER (f12 > 0) AS docs
    FROM query_table(cells)
    GROUP BY group_id, item
),
total_sides AS (
    SELECT
        group_id, bin, f12 AS f1_a, f2 AS n_a, freq AS word_a,
        (sum(f12) OVER () - f12)::BIGINT AS f1_b, (sum(f2) OVER () - f2)::BIGINT AS n_b,
        sum(freq) OVER () - freq AS word_b
    FROM in_groups
    WHERE item IS NULL
),
sides AS (
    SELECT
        t.*, o.item,
        coalesce(c.f12, 0) AS f12_a, o.f12 - coalesce(c.f12, 0) AS f12_b,
        coalesce(c.f2, 0) AS f2_a, o.f2 - coalesce(c.f2, 0) AS f2_b,
        coalesce(c.freq, 0) AS freq_a, o.freq - coalesce(c.freq, 0) AS freq_b,
        coalesce(c.docs, 0) AS docs_a, o.docs - coalesce(c.docs, 0) AS docs_b
    FROM query_table(overall) AS o
    CROSS JOIN total_sides AS t
    LEFT JOIN in_groups AS c ON c.group_id = t.group_id AND c.item = o.item
)
SELECT
    *,
    CASE WHEN in_window THEN log_dice(f12_a, word_a, freq_a, n_a) ELSE log_dice(f12_a, f1_a, f2_a, n_a) END
        AS log_dice_a,
    CASE WHEN in_window THEN log_dice(f12_b, word_b, freq_b, n_b) ELSE log_dice(f12_b, f1_b, f2_b, n_b) END
        AS log_dice_b
FROM sides;
