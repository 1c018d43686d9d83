-- The ids of a layer's blocks that may hold one of a relation's terms, from the index. An attribute
-- has no index, so all blocks may.
CREATE OR REPLACE MACRO _internal.blocks_holding(sought, layer_name) AS TABLE
SELECT DISTINCT p.first_block + _internal.block_of(unnest(p.offsets)) AS block_id
FROM _positions AS p
WHERE p.layer = CASE WHEN _internal.is_word_layer(layer_name) THEN '' ELSE layer_name END
    AND p.term_id IN (SELECT _internal.word_of(term_id) FROM query_table(sought))
UNION ALL
SELECT b.block_id FROM _blocks AS b
WHERE NOT _internal.is_word_layer(layer_name) AND NOT _internal.is_merged(layer_name);
