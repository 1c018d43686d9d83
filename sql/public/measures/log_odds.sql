-- Log odds ratio: an effect size that does not grow with the corpus.
-- Formula: log2((O11 + 0.5) * (O22 + 0.5) / ((O12 + 0.5) * (O21 + 0.5)))
-- Bias: Pairs whose words never occur apart come first, however rare.
CREATE OR REPLACE MACRO log_odds(f12, f1, f2, n) AS
_internal.if_possible(f12, f1, f2, n) * _internal.log2_ratio(
    (f12::DOUBLE + 0.5) * (n - (f1::DOUBLE + f2) + f12 + 0.5),
    (f1::DOUBLE - f12 + 0.5) * (f2::DOUBLE - f12 + 0.5)
);
