-- Pearson's chi-squared, with no continuity correction; negative for words that avoid each other.
-- Formula: sign(O - E) * n * (O11 * O22 - O12 * O21)^2 / (f1 * f2 * (n - f1) * (n - f2))
-- Bias: Pairs whose words never occur apart come first, however rare; use it with --min-freq.
CREATE OR REPLACE MACRO chi2(f12, f1, f2, n) AS
_internal.if_possible(f12, f1, f2, n) * _internal.divided(
    n * _internal.determinant(f12, f1, f2, n) * abs(_internal.determinant(f12, f1, f2, n)),
    (f1 * (n::DOUBLE - f1)) * (f2 * (n::DOUBLE - f2))
);
