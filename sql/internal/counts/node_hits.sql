-- One row for each token of the `wanted` blocks that is one of the terms in `nodes`: ids[place] of
-- its stretch.
CREATE OR REPLACE MACRO _internal.node_hits(stream, nodes, wanted, behind, ahead) AS TABLE
WITH node_stretches AS (FROM _internal.stretches_at(stream, wanted, behind, ahead))
SELECT * FROM _internal.own_tokens('node_stretches')
-- A bare IN is a semi join, which DuckDB may turn round, to hold every token with its stretch.
WHERE coalesce(word_id IN (SELECT term_id FROM query_table(nodes)), false);
