-- A contingency relation with its four observed cells, and the four that chance would give.
CREATE OR REPLACE MACRO _internal.two_by_two(tables) AS TABLE
SELECT
    *,
    f12 AS o11, f1 - f12 AS o12, f2 - f12 AS o21, n - f1 - f2 + f12 AS o22,
    _internal.expected(f1, f2, n) AS e11, _internal.expected(f1, n - f2, n) AS e12,
    _internal.expected(n - f1, f2, n) AS e21, _internal.expected(n - f1, n - f2, n) AS e22
FROM query_table(tables);
