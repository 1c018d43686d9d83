-- One row for each token of the `wanted` blocks that is one of the terms in `nodes`: ids[place] of
-- its row of `padded_runs`.
CREATE OR REPLACE MACRO _internal.node_hits(stream, nodes, wanted, behind, ahead) AS TABLE
WITH own_tokens AS (
    SELECT
        unit_id, origin, ids,
        unnest(range(own_from, own_to + 1)) AS place,
        unnest(ids[own_from : own_to]) AS word_id
    FROM _internal.padded_runs_at(stream, wanted, behind, ahead)
)
SELECT * FROM own_tokens
-- A bare IN is a semi join, which DuckDB may turn round, to hold every token with its run.
WHERE coalesce(word_id IN (SELECT term_id FROM query_table(nodes)), false);
