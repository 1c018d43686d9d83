-- Positive PMI against a flattened collocate probability P: f2^alpha over the sum of all f2^alpha.
-- Formula: max(log2((O / f1) / P), 0)
-- Bias: Favours rare collocates less than PMI does.
-- Directional: yes
CREATE OR REPLACE MACRO ppmi_alpha(f12, f1, f2, n, p, shift := 1) AS
_internal.not_negative(_internal.log2_ratio(f12, f1::DOUBLE * p) - log2(shift));
