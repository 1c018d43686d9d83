-- The ids of a layer's blocks that may hold one of a relation's terms, from the index.
CREATE OR REPLACE MACRO blocks_holding(sought, layer_name) AS TABLE
SELECT unnest(p.block_ids) AS block_id
FROM (
    SELECT term_id, block_ids FROM postings WHERE NOT is_merged(layer_name)
    UNION ALL
    SELECT term_id, block_ids FROM merged_postings WHERE is_merged(layer_name) AND layer = layer_name
) AS p
WHERE p.term_id IN (SELECT word_of(term_id) FROM query_table(sought));
