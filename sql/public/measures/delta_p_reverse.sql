-- Delta P the other way: how much the collocate raises the probability of the word.
-- Formula: O / f2 - O12 / (n - f2)
-- Bias: Rare collocates with only one partner come first; use it with --min-freq.
-- Directional: yes
CREATE OR REPLACE MACRO delta_p_reverse(f12, f1, f2, n) AS delta_p(f12, f2, f1, n);
