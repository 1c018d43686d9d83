-- The pair's frequency.
-- Formula: O
-- Bias: Pairs of frequent words come first, associated or not.
-- Capped: yes
CREATE OR REPLACE MACRO f12(f12, f1, f2, n) AS f12;
