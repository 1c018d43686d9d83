-- One row a token of a stream, with its dependency on its head. A block in which no token has a
-- head stores no `heads`, yet its tokens may be the heads of those in other blocks.
CREATE OR REPLACE MACRO _internal.annotated_tokens(annotated) AS TABLE
SELECT
    document_id, unnest(_internal.addresses_in(block_id, len(ids))) AS address, unnest(ids) AS id,
    unnest(heads) AS head, unnest(relations) AS relation_id
FROM query_table(annotated), _internal.planned_as_many();
