-- Pointwise mutual information: how many times the pair beats chance, in bits.
-- Formula: log2(O / E)
-- Bias: Rare pairs come first; use it with --min-freq.
CREATE OR REPLACE MACRO pmi(f12, f1, f2, n, shift := 1) AS
_internal.log2_ratio(f12, _internal.expected(f1, f2, n)) - log2(shift);
