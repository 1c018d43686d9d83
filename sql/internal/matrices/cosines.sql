-- One row for each vector that has a length, with its cosine to the one in `node`, and the five
-- dimensions that add most to it. Both relations have vector_id, dimension_id and value.
CREATE OR REPLACE MACRO _internal.cosines(vectors, node) AS TABLE
WITH products AS (
    SELECT
        v.vector_id,
        coalesce(sum(v.value * n.value), 0) AS dot,
        sum(v.value * v.value) * (SELECT sum(value * value) FROM query_table(node)) AS squares,
        max_by(v.dimension_id, (v.value * n.value, -v.dimension_id), 5)
            FILTER (v.value * n.value > 0) AS shared
    FROM query_table(vectors) AS v LEFT JOIN query_table(node) AS n USING (dimension_id)
    GROUP BY v.vector_id
)
-- Rounding hides the order of the sums, so that equal vectors tie.
SELECT vector_id, round(dot / sqrt(squares), 12) AS cosine, shared FROM products WHERE squares > 0;
