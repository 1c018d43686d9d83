-- Delta P: how much the word raises the probability of the collocate, from -1 to 1.
-- Formula: O / f1 - O21 / (n - f1)
-- Bias: Rare words with only one partner come first; use it with --min-freq.
-- Directional: yes
CREATE OR REPLACE MACRO delta_p(f12, f1, f2, n) AS
CASE WHEN f1 > 0 AND n > f1 THEN
    _internal.if_possible(f12, f1, f2, n) * (f12::DOUBLE / f1 - (f2::DOUBLE - f12) / (n::DOUBLE - f1))
END;
