-- Minimum sensitivity: the lesser of the pair's shares of its two words.
-- Formula: min(O / f1, O / f2)
-- Bias: Pairs whose words each predict the other come first; so do pairs of words seen once.
CREATE OR REPLACE MACRO min_sensitivity(f12, f1, f2, n) AS
CASE WHEN f1 > 0 AND f2 > 0 THEN f12::DOUBLE / greatest(f1::DOUBLE, f2::DOUBLE) END;
