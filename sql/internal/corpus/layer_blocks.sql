-- The stream of any layer's whole documents.
CREATE OR REPLACE MACRO _internal.layer_blocks(layer := 'word', within := 'document') AS TABLE
WITH any_layer AS (
    SELECT block_id, document_id, ids, starts FROM _internal.word_blocks(layer, within)
    WHERE _internal.is_word_layer(layer)
    UNION ALL
    SELECT block_id, document_id, ids, starts FROM _internal.attribute_blocks(layer, within)
    WHERE NOT _internal.is_word_layer(layer) AND NOT _internal.is_merged(layer)
    UNION ALL
    SELECT block_id, document_id, ids, starts FROM _internal.merged_layer(layer, within)
    WHERE NOT _internal.is_word_layer(layer)
)
FROM _internal.whole_documents('any_layer');
