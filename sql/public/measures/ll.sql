-- Log-likelihood ratio (G2): the evidence against chance; negative for words that avoid each other.
-- Formula: sign(O - E) * 2 * sum of Oij * ln(Oij / Eij)
-- Bias: Frequent pairs come first, function words among them; use it with --stopwords.
-- Capped: yes
CREATE OR REPLACE MACRO ll(f12, f1, f2, n) AS
-- The grouping makes the result the same to the last bit when f1 and f2 change places.
_internal.if_possible(f12, f1, f2, n) * sign(_internal.determinant(f12, f1, f2, n)) * 2 * abs(
    (
        _internal.cell_deviance(f12::DOUBLE, _internal.expected(f1, f2, n))
        + _internal.cell_deviance(n - (f1::DOUBLE + f2) + f12, _internal.expected(n::DOUBLE - f1, n::DOUBLE - f2, n))
    ) + (
        _internal.cell_deviance(f1::DOUBLE - f12, _internal.expected(f1, n::DOUBLE - f2, n))
        + _internal.cell_deviance(f2::DOUBLE - f12, _internal.expected(n::DOUBLE - f1, f2, n))
    )
);
