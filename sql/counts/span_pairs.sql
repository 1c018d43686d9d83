-- The meetings of `node_pairs`, with a token that lies in several windows kept for the nearest.
CREATE OR REPLACE MACRO span_pairs(meetings) AS TABLE
SELECT *
FROM query_table(meetings)
QUALIFY row_number() OVER (PARTITION BY address + distance ORDER BY abs(distance), address) = 1;
