-- The normal deviate with the same upper tail as the first cell of a table of large cells, which are
-- already corrected for continuity: Barndorff-Nielsen's r* = w + ln(u / w) / w. For a 2x2 table, w is
-- the signed root of the deviance and u that of chi-squared.
CREATE OR REPLACE MACRO _internal.saddlepoint_z(a, b, c, d) AS
list_transform(
    [{
        'w': sqrt(2 * abs(_internal.half_deviance(a, b, c, d))),
        'u': (a * d - b * c) * sqrt((a + b + c + d) / ((a + b) * (c + d) * (a + c) * (b + d)))
    }],
    lambda root: CASE
        WHEN root.u > 0.05 THEN root.w + ln(root.u / root.w) / root.w
        -- Near chance that is 0 / 0. There, u needs only a correction for skewness.
        ELSE root.u + (1 - root.u ^ 2) / 6 * (c + d - a - b) * (b + d - a - c)
            / sqrt((a + b + c + d) * (a + b) * (c + d) * (a + c) * (b + d))
    END
)[1];
