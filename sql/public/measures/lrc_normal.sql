-- Conservative log ratio by the normal approximation, which needs no SciPy: the end of the log ratio's
-- confidence interval that is nearer to 0, or 0 if the interval holds it.
-- Formula: log_ratio moved towards 0 by z * sqrt(1 / O + 1 / O21 - 1 / f1 - 1 / (n - f1)) / ln(2), z = -normal_quantile(significance / (2 * candidates)); 0.5 replaces a zero count
-- Bias: As lrc, but less exact where a count is small.
-- Directional: yes
-- On request: yes
CREATE OR REPLACE MACRO lrc_normal(f12, f1, f2, n, candidates, significance := 0.05) AS
_internal.towards_zero(
    log_ratio(f12, f1, f2, n),
    -normal_quantile(_internal.tail_level(significance, candidates)) / ln(2) * sqrt(greatest(
        1 / _internal.half_for_zero(f12) + 1 / _internal.half_for_zero(f2::DOUBLE - f12)
            - _internal.divided(1, f1) - _internal.divided(1, n::DOUBLE - f1),
        0
    ))
);
