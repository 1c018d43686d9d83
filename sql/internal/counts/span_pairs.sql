-- The co-occurrences of `node_pairs`, with a token that lies in several windows kept for the nearest.
CREATE OR REPLACE MACRO _internal.span_pairs(cooccurring) AS TABLE
SELECT *
FROM query_table(cooccurring)
QUALIFY row_number() OVER (PARTITION BY address + distance ORDER BY abs(distance), address) = 1;
