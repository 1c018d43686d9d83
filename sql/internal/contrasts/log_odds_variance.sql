-- Woolf's estimate of the variance of `log_odds`.
CREATE OR REPLACE MACRO _internal.log_odds_variance(f12, f1, f2, n) AS
_internal.if_possible(f12, f1, f2, n) / pow(ln(2), 2) * (
    1 / (f12 + 0.5) + 1 / (f1 - f12 + 0.5) + 1 / (f2 - f12 + 0.5) + 1 / (n - f1 - f2 + f12 + 0.5)
);
