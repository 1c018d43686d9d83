-- One row a document of a stream, with all its `ids` in one list. `opens` tells which are at a start.
CREATE OR REPLACE MACRO _internal.unit_lists(stream) AS TABLE
SELECT
    document_id, flatten(list(ids ORDER BY block_id)) AS ids,
    flatten(list(list_transform(ids, lambda id, place: list_contains(starts, place)) ORDER BY block_id)) AS opens
FROM query_table(stream)
GROUP BY document_id;
