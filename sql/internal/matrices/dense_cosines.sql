-- One row for each stored vector, with its cosine to the sum of those of the terms in `nodes`.
CREATE OR REPLACE MACRO _internal.dense_cosines(nodes) AS TABLE
WITH node_parts AS (
    SELECT place, sum(part)::FLOAT AS part
    FROM (
        SELECT generate_subscripts(vector, 1) AS place, unnest(vector) AS part
        FROM _stored_vectors
        WHERE term_id IN (SELECT term_id FROM query_table(nodes))
    )
    GROUP BY place
)
SELECT v.term_id, v.freq, list_cosine_similarity(v.vector, n.vector)::DOUBLE AS cosine
FROM _stored_vectors AS v, (SELECT list(part ORDER BY place) AS vector FROM node_parts) AS n
WHERE n.vector IS NOT NULL;
