-- One row for each dependent in some of a stream's relations, as a co-occurrence with its head.
CREATE OR REPLACE MACRO _internal.dependencies(annotated, relations_wanted) AS TABLE
SELECT
    d.document_id, h.address, -d.head AS distance, h.id AS word_id, d.id AS collocate_id,
    d.relation_id
FROM _internal.annotated_tokens(annotated) AS d
JOIN _internal.annotated_tokens(annotated) AS h ON h.address = d.address + d.head
WHERE d.head <> 0 AND d.relation_id IN (SELECT label_id FROM query_table(relations_wanted));
