-- A layer made by `merge`, like `word_blocks`.
CREATE OR REPLACE MACRO _internal.merged_layer(layer_name, within) AS TABLE
SELECT
    b.block_id, b.document_id, b.ids,
    _internal.starts_within(within, b.position, b.sentence_starts, b.phrase_starts) AS starts,
    b.tags, b.heads, b.relations
FROM _merged_blocks AS b
WHERE b.layer = layer_name;
