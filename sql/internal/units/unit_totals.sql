-- One row a document, with its part of n: its sentences, or itself, even if it has no words.
CREATE OR REPLACE MACRO _internal.unit_totals(stream, chosen, unit) AS TABLE
SELECT
    d.document_id,
    CASE WHEN unit = 'document' THEN 1 ELSE coalesce(sum(len(b.starts)), 0) END::BIGINT AS n
FROM query_table(chosen) AS d LEFT JOIN query_table(stream) AS b USING (document_id)
GROUP BY d.document_id;
