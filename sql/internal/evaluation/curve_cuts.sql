-- The values of `n` at which to draw curves: evenly spread over the candidates, on a linear and on
-- a logarithmic scale.
CREATE OR REPLACE MACRO _internal.curve_cuts(candidate_count) AS TABLE
SELECT DISTINCT unnest([
    ceil(candidate_count * s.step / 300), round(pow(candidate_count, (s.step - 1) / 299))
])::BIGINT AS n
FROM generate_series(1, 300) AS s(step);
