-- One row for each part and each collocate that the word has anywhere: the pair in that part (a)
-- against the pair in all the others (b), by the difference in log odds and its Wald interval.
CREATE OR REPLACE MACRO _internal.against_the_rest(cells, totals, in_window, significance) AS TABLE
WITH overall AS (
    SELECT collocate, sum(f12) AS f12, sum(f2) AS f2, sum(collocate_freq) AS collocate_freq
    FROM query_table(cells)
    GROUP BY collocate
),
total_sides AS (
    SELECT
        part, bin, f1 AS f1_a, n AS n_a, word_freq AS word_a,
        (sum(f1) OVER () - f1)::BIGINT AS f1_b, (sum(n) OVER () - n)::BIGINT AS n_b,
        sum(word_freq) OVER () - word_freq AS word_b
    FROM query_table(totals)
),
sides AS (
    SELECT
        t.*, o.collocate, o.collocate_freq::BIGINT AS collocate_freq,
        coalesce(c.f12, 0) AS f12_a, (o.f12 - coalesce(c.f12, 0))::BIGINT AS f12_b,
        coalesce(c.f2, 0) AS f2_a, (o.f2 - coalesce(c.f2, 0))::BIGINT AS f2_b,
        coalesce(c.collocate_freq, 0) AS freq_a, o.collocate_freq - coalesce(c.collocate_freq, 0) AS freq_b
    FROM overall AS o
    CROSS JOIN total_sides AS t
    LEFT JOIN query_table(cells) AS c ON c.part = t.part AND c.collocate = o.collocate
    WHERE o.f12 > 0
),
side_scores AS (
    SELECT
        *,
        CASE WHEN in_window THEN log_dice(f12_a, word_a, freq_a, n_a) ELSE log_dice(f12_a, f1_a, f2_a, n_a) END
            AS log_dice_a,
        CASE WHEN in_window THEN log_dice(f12_b, word_b, freq_b, n_b) ELSE log_dice(f12_b, f1_b, f2_b, n_b) END
            AS log_dice_b,
        _internal.side_log_odds(f12_a, f1_a, f2_a, n_a) AS log_odds_a,
        _internal.side_log_odds(f12_b, f1_b, f2_b, n_b) AS log_odds_b,
        (SELECT normal_quantile(1 - significance / 2)) * sqrt(
            _internal.log_odds_variance(f12_a, f1_a, f2_a, n_a) + _internal.log_odds_variance(f12_b, f1_b, f2_b, n_b)
        ) AS leeway
    FROM sides
)
SELECT
    *, log_odds_a - log_odds_b AS difference,
    log_odds_a - log_odds_b - leeway AS low, log_odds_a - log_odds_b + leeway AS high
FROM side_scores;
