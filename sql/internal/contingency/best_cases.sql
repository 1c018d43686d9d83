-- For each count below `ceiling`, the table of a pair whose words occur nowhere else, with k added
-- to every cell.
CREATE OR REPLACE MACRO _internal.best_cases(margins, ceiling, k := 0) AS TABLE
SELECT
    r.range AS seen, r.range + k AS f12, r.range + k * t.width AS f1, r.range + k * t.height AS f2,
    t.n + k * t.height * t.width AS n
FROM range(1, ceiling) AS r, _internal.table_shape(margins) AS t;
