-- Evert's conservative log ratio: the end of the log ratio's confidence interval that is nearer to 0,
-- or 0 if the interval holds it. The level is corrected for the number of candidates.
-- Formula: max(0, log2((n - f1) / f1 * odds(beta_quantile(significance / (2 * candidates), O, O21 + 1)))); mirrored, and at most 0, for words that avoid each other
-- Bias: Pairs that are both strong and well attested come first; those with too little evidence tie at 0.
-- Directional: yes
-- On request: yes
-- Needs: scipy
CREATE OR REPLACE MACRO lrc(f12, f1, f2, n, candidates, significance := 0.05) AS
_internal.if_possible(f12, f1, f2, n) * CASE
    WHEN (f1 > 0 AND n > f1 AND _internal.tail_level(significance, candidates) > 0) IS NOT true THEN NULL
    WHEN _internal.determinant(f12, f1, f2, n) >= 0 THEN greatest(0, ln((n::DOUBLE - f1) / f1) + beta_quantile(
        _internal.tail_level(significance, candidates), f12, f2::DOUBLE - f12 + 1, as_log_odds := true
    ))
    -- The upper quantile for O + 1 and O21 is 1 less the lower one for O21 and O + 1.
    ELSE least(0, ln((n::DOUBLE - f1) / f1) - beta_quantile(
        _internal.tail_level(significance, candidates), f2::DOUBLE - f12, f12::DOUBLE + 1, as_log_odds := true
    ))
END / ln(2);
