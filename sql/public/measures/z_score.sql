-- z-score: the excess over chance, in standard deviations of the expected count.
-- Formula: (O - E) / sqrt(E)
-- Bias: Rare pairs come first, as a small E inflates it; use it with --min-freq.
CREATE OR REPLACE MACRO z_score(f12, f1, f2, n) AS
CASE WHEN _internal.expected(f1, f2, n) > 0 THEN (f12 - _internal.expected(f1, f2, n)) / sqrt(_internal.expected(f1, f2, n)) END;
