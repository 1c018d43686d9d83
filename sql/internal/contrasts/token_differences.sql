-- `woolf_differences`, but for a pair that they would give to a side that never has it.
CREATE OR REPLACE MACRO _internal.token_differences(sides) AS TABLE
WITH plain_differences AS (
    SELECT *, coalesce((f12_a = 0 AND difference > 0) OR (f12_b = 0 AND difference < 0), false) AS is_reversed
    FROM _internal.woolf_differences(sides)
),
reversed_sides AS (SELECT * EXCLUDE (log_odds_a, log_odds_b, error, difference) FROM plain_differences WHERE is_reversed)
FROM plain_differences WHERE NOT is_reversed
UNION ALL BY NAME
FROM _internal.pair_differences('reversed_sides');
