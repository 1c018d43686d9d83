-- Rows with an item's freq and the size of sides a and b get z: the signed root of the
-- log-likelihood ratio of the two rates.
CREATE OR REPLACE MACRO _internal.key_differences(sides) AS TABLE
SELECT *, sign(freq_a - expected_a) * sqrt(2 * abs(
    _internal.cell_deviance(freq_a, expected_a) + _internal.cell_deviance(freq_b, freq_a + freq_b - expected_a)
)) AS z
FROM (SELECT *, _internal.expected(size_a, freq_a + freq_b, size_a + size_b) AS expected_a FROM query_table(sides));
