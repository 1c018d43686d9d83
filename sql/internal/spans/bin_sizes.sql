-- One row for each group, from a row for each of its documents. It has `little_text` if that is under
-- a tenth of the median group's.
CREATE OR REPLACE MACRO _internal.bin_sizes(groups) AS TABLE
SELECT *, tokens < median(tokens) OVER () / 10 AS little_text
FROM (
    SELECT * EXCLUDE (document_id, unit_id, tokens), count(*) AS documents, sum(tokens)::BIGINT AS tokens
    FROM query_table(groups)
    GROUP BY ALL
);
