-- One row for each token that is one of the terms in `nodes`: ids[place] of its stretch.
CREATE OR REPLACE MACRO node_hits(stream, nodes, behind, ahead) AS TABLE
WITH node_blocks AS (FROM blocks_holding(nodes)),
node_stretches AS (FROM stretches_at(stream, 'node_blocks', behind, ahead))
SELECT *
FROM (
    SELECT
        document_id, origin, ids,
        unnest(range(own_from, own_to + 1)) AS place,
        unnest(ids[own_from : own_to]) AS word_id
    FROM node_stretches
)
WHERE word_id IN (SELECT term_id FROM query_table(nodes));
