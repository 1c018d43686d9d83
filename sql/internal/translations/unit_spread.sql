-- One row a term of a stream: `units`, the translation units that hold it, out of `n`. Only the
-- `aligned` ones count, which is a relation of `document_id`.
CREATE OR REPLACE MACRO _internal.unit_spread(stream, aligned) AS TABLE
SELECT term_id, count(DISTINCT document_id) AS units, (SELECT count(*) FROM query_table(aligned)) AS n
FROM (
    SELECT document_id, unnest(ids) AS term_id
    FROM query_table(stream) SEMI JOIN query_table(aligned) USING (document_id)
)
GROUP BY term_id;
