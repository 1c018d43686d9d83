-- What `in_spans` gives where each document is a span, and a unit.
CREATE OR REPLACE MACRO _internal.whole_documents(blocks) AS TABLE
SELECT block_id, document_id, document_id AS unit_id, _internal.origin_of(block_id) AS origin, ids, starts
FROM query_table(blocks);
