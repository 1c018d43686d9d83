-- `woolf_differences`, mended for a pair that one side never has, with z, the difference in errors.
-- Where the collocate is so rare on that side that the 0.5 in each cell would make it look attracted,
-- it is taken to be as common there as on the other. The difference is then that of the collocate's
-- odds among the word's company. Woolf's error hardly shrinks from 5 against 0 to 500 against 0, so
-- the error comes from the likelihood ratio of all meetings falling on one side.
-- On a small side the 0.5 can still outweigh all the other's meetings. So the difference is at least
-- log2(1 + m), where m is the meetings that the side would have had at the other's rate.
CREATE OR REPLACE MACRO _internal.pair_differences(sides) AS TABLE
WITH with_unknowns AS (
    SELECT
        *,
        f12_a = 0 AND log_odds_a > 0 AND f1_b > 0 AS is_unknown_a,
        f12_b = 0 AND log_odds_b > 0 AND f1_a > 0 AS is_unknown_b
    FROM _internal.woolf_differences(sides)
),
mended AS (
    SELECT
        * REPLACE (
            CASE WHEN is_unknown_a OR is_unknown_b
                THEN log_odds(f12_a, f1_a, f12_a + f12_b, f1_a + f1_b) ELSE difference
            END AS difference
        ),
        CASE WHEN is_unknown_a OR is_unknown_b THEN f1_a ELSE _internal.expected(f1_a, f2_a, n_a) END AS room_a,
        CASE WHEN is_unknown_a OR is_unknown_b THEN f1_b ELSE _internal.expected(f1_b, f2_b, n_b) END AS room_b
    FROM with_unknowns
),
leaning AS (
    SELECT * REPLACE (
        CASE
            WHEN difference IS NULL OR (f12_a = 0) = (f12_b = 0) OR room_a = 0 OR room_b = 0 THEN difference
            WHEN f12_b = 0 THEN greatest(difference, log2(1 + f12_a * room_b / room_a))
            ELSE least(difference, -log2(1 + f12_b * room_a / room_b))
        END AS difference
    )
    FROM mended
),
with_errors AS (
    SELECT * REPLACE (
        CASE WHEN f12_a = 0 AND f12_b > 0 THEN log_odds_b + difference ELSE log_odds_a END AS log_odds_a,
        CASE WHEN f12_a > 0 AND f12_b = 0 THEN log_odds_a - difference ELSE log_odds_b END AS log_odds_b,
        CASE
            WHEN (f12_a = 0) = (f12_b = 0) OR room_a = 0 OR room_b = 0 THEN error
            -- A difference near 0 must not give an error near 0.
            ELSE greatest(abs(difference), 2) / sqrt(
                2 * (f12_a + f12_b) * ln((room_a + room_b) / CASE WHEN f12_a > 0 THEN room_a ELSE room_b END)
            )
        END AS error
    )
    FROM leaning
)
SELECT *, difference / error AS z FROM with_errors;
