-- The ids of the blocks that may hold a token near an edge.
CREATE OR REPLACE MACRO _internal.edge_blocks(stream, within) AS TABLE
SELECT unnest([min(block_id), max(block_id) - 1, max(block_id)]) AS block_id
FROM query_table(stream)
WHERE within = 'document'
GROUP BY document_id
UNION ALL
SELECT block_id FROM query_table(stream) WHERE within <> 'document';
