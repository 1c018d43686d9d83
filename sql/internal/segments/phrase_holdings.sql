-- The `phrase_tokens` of a stream as holdings of the pool 1, to whose frequency each hit adds one.
CREATE OR REPLACE MACRO _internal.phrase_holdings(stream, tokens) AS TABLE
SELECT unit_id, max(edge) OVER (ORDER BY coalesce(edge, opening)) AS segment_id, 1 AS pool, term_id, (number = 1)::INTEGER AS freq
FROM (
    SELECT origin + unnest(starts) AS edge FROM query_table(stream)
    UNION ALL BY NAME
    FROM query_table(tokens)
)
QUALIFY term_id IS NOT NULL;
