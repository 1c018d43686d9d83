-- O11 * O22 - O12 * O21. It equals n * (O - E), but keeps its digits when O is most of n.
CREATE OR REPLACE MACRO _internal.determinant(f12, f1, f2, n) AS
f12 * (n - (f1::DOUBLE + f2) + f12) - (f1::DOUBLE - f12) * (f2::DOUBLE - f12);
