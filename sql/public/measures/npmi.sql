-- Normalised PMI: PMI on a scale from -1 to 1, where 1 means that the words never occur apart.
-- Formula: log2(O / E) / -log2(O / n); 1 where the pair is the whole sample
-- Bias: Rare pairs come first, though less so than with PMI; use it with --min-freq.
CREATE OR REPLACE MACRO npmi(f12, f1, f2, n) AS
CASE WHEN f12 = n AND n > 0 THEN 1 ELSE _internal.divided(pmi(f12, f1, f2, n), _internal.log2_ratio(n, f12)) END;
