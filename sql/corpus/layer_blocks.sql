-- Any layer as a stream, without its annotations.
CREATE OR REPLACE MACRO layer_blocks(layer := 'word', within := 'document') AS TABLE
SELECT block_id, document_id, ids, starts FROM word_blocks(layer, within) WHERE NOT is_merged(layer)
UNION ALL
SELECT block_id, document_id, ids, starts FROM merged_layer(layer, within) WHERE is_merged(layer);
