-- Fisher's exact test, one-sided: -log10 of the probability of so high a count by chance.
-- Formula: -log10(probability of O or more, drawing f1 from n of which f2 are hits); smoothed counts are rounded
-- Bias: Frequent pairs come first, much as with ll; words that avoid each other score near 0.
-- Capped: yes
-- On request: yes
CREATE OR REPLACE MACRO fisher(f12, f1, f2, n) AS
-- Putting f1 and f2 in order makes the result the same to the last bit when they change places.
_internal.if_possible(f12, f1, f2, n) / ln(10) * abs(_internal.ln_hypergeometric_tail(_internal.cells_of(
    round(f12::DOUBLE),
    round(least(f1::DOUBLE, f2::DOUBLE)), round(greatest(f1::DOUBLE, f2::DOUBLE)),
    round(n::DOUBLE)
)));
