-- For a table above chance, the hypergeometric tail over its first term. The terms fall at least as
-- fast as a geometric series and about as fast as a normal curve, which says where to stop.
CREATE OR REPLACE MACRO _internal.tail_terms(a, b, c, d) AS
CASE WHEN b = 0 OR c = 0 THEN 1 ELSE 1 + list_reduce(
    list_transform(
        range(ceil(least(
            b, c, 21 / ln(1e-9 + (a + 1) * (d + 1) / (b * c)), 10 + 6.5 * sqrt(least(a, b, c, d))
        ))::BIGINT, 0, -1),
        lambda nth: (b - nth + 1) * (c - nth + 1) / ((a + nth) * (d + nth))
    ),
    lambda later, term_ratio: term_ratio * (1 + later)
) END;
