-- t-score: the excess over chance, in standard deviations of the observed count.
-- Formula: (O - E) / sqrt(O)
-- Bias: Frequent pairs come first; it ranks much as frequency does.
-- Capped: yes
CREATE OR REPLACE MACRO t_score(f12, f1, f2, n) AS
CASE WHEN f12 > 0 THEN (f12 - _internal.expected(f1, f2, n)) / sqrt(f12) END;
