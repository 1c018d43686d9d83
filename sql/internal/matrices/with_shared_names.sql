-- Rows of `cosines` that have a `word`, with the names of their shared dimensions.
CREATE OR REPLACE MACRO _internal.with_shared_names(nearest, names) AS TABLE
WITH shared_names AS (
    SELECT s.vector_id, string_agg(t.term, ', ' ORDER BY s.place) AS shared_contexts
    FROM (
        SELECT vector_id, unnest(shared) AS term_id, generate_subscripts(shared, 1) AS place
        FROM query_table(nearest)
    ) AS s
    JOIN query_table(names) AS t USING (term_id)
    GROUP BY s.vector_id
)
SELECT n.word, n.cosine, coalesce(s.shared_contexts, '') AS shared_contexts
FROM query_table(nearest) AS n LEFT JOIN shared_names AS s USING (vector_id);
