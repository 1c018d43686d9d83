-- One row a document of a stream, with all its `ids` in one list.
CREATE OR REPLACE MACRO _internal.unit_lists(stream) AS TABLE
SELECT document_id, flatten(list(ids ORDER BY block_id)) AS ids FROM query_table(stream) GROUP BY document_id;
