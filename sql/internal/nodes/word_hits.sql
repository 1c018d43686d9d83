-- One row for each token of a stream that is a member of a pool, as a hit of that pool.
CREATE OR REPLACE MACRO _internal.word_hits(stream, members, layer_name) AS TABLE
WITH member_blocks AS (FROM _internal.blocks_holding(members, layer_name))
SELECT m.pool AS word_id, h.unit_id, h.origin + h.place AS opening, h.origin + h.place AS closing
FROM _internal.node_hits(stream, members, 'member_blocks', 0, 0) AS h
JOIN query_table(members) AS m ON m.term_id = h.word_id;
