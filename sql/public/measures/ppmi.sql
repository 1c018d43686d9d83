-- Positive PMI: PMI with the negative values, which are unreliable, set to 0.
-- Formula: max(log2(O / E), 0)
-- Bias: Rare pairs come first, as with PMI.
CREATE OR REPLACE MACRO ppmi(f12, f1, f2, n, shift := 1) AS
_internal.not_negative(pmi(f12, f1, f2, n, shift := shift));
