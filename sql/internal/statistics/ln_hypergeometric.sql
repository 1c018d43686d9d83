-- ln of the probability of the table with the cells a, b, c and d, given its sums. The large parts of
-- the nine factorials add up to half the deviance, so they never have to cancel.
CREATE OR REPLACE MACRO _internal.ln_hypergeometric(a, b, c, d) AS
list_dot_product(
    list_transform(
        [a + b, c + d, a + c, b + d, a, b, c, d, a + b + c + d], lambda total: _internal.stirling_rest(total)
    ),
    [1, 1, 1, 1, -1, -1, -1, -1, -1]
) - _internal.half_deviance(a, b, c, d);
