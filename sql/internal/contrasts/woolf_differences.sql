-- Rows with a pair's f12, f1, f2 and n on sides a and b get its log odds on each, their difference,
-- and Woolf's standard error of that, which takes tokens as independent.
CREATE OR REPLACE MACRO _internal.woolf_differences(sides) AS TABLE
SELECT *, log_odds_a - log_odds_b AS difference
FROM (
    SELECT
        *,
        CASE WHEN f1_a > 0 THEN log_odds(f12_a, f1_a, f2_a, n_a) END AS log_odds_a,
        CASE WHEN f1_b > 0 THEN log_odds(f12_b, f1_b, f2_b, n_b) END AS log_odds_b,
        sqrt(
            _internal.log_odds_variance(f12_a, f1_a, f2_a, n_a) + _internal.log_odds_variance(f12_b, f1_b, f2_b, n_b)
        ) AS error
    FROM query_table(sides)
);
