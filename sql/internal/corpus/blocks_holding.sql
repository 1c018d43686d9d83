-- The ids of a layer's blocks that may hold one of a relation's terms, from the index.
CREATE OR REPLACE MACRO _internal.blocks_holding(sought, layer_name) AS TABLE
SELECT unnest(p.block_ids) AS block_id
FROM (
    SELECT term_id, block_ids FROM main.postings WHERE NOT _internal.is_merged(layer_name)
    UNION ALL
    SELECT term_id, block_ids FROM main.merged_postings WHERE _internal.is_merged(layer_name) AND layer = layer_name
) AS p
WHERE p.term_id IN (SELECT _internal.word_of(term_id) FROM query_table(sought));
