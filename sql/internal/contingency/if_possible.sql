-- 1 for a 2x2 table that can exist, NULL for one with a negative cell. Measures that use the cells
-- multiply by it.
CREATE OR REPLACE MACRO _internal.if_possible(f12, f1, f2, n) AS
CASE WHEN f12 >= 0 AND f1 >= f12 AND f2 >= f12 AND n - (f1::DOUBLE + f2) + f12 >= 0 THEN 1 END;
