-- Dice coefficient: the harmonic mean of the pair's shares of its two words.
-- Formula: 2 * O / (f1 + f2)
-- Bias: Fixed expressions, whose words seldom occur apart, come first; so do pairs of words seen once.
CREATE OR REPLACE MACRO dice(f12, f1, f2, n) AS 2 * f12::DOUBLE / nullif(f1::DOUBLE + f2, 0);
