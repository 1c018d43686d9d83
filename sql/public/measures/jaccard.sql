-- Jaccard index: the pair's share of all that holds either word.
-- Formula: O / (f1 + f2 - O)
-- Bias: It ranks as Dice does: fixed expressions come first, and so do pairs of words seen once.
CREATE OR REPLACE MACRO jaccard(f12, f1, f2, n) AS _internal.divided(f12, f1::DOUBLE + f2 - f12);
