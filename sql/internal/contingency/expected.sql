-- The count that a cell would have by chance, from its row's sum, its column's sum and the total.
CREATE OR REPLACE MACRO _internal.expected(f1, f2, n) AS f1::DOUBLE * f2::DOUBLE / nullif(n::DOUBLE, 0);
