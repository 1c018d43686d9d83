-- ln(x!) - (x * ln(x) - x), for a whole number x.
CREATE OR REPLACE MACRO _internal.stirling_rest(x) AS
CASE
    WHEN x < 1 THEN 0
    WHEN x < 500 THEN lgamma(x + 1) - x * (ln(x) - 1)
    ELSE ln(2 * pi() * x) / 2 + 1 / (12 * x)
END;
