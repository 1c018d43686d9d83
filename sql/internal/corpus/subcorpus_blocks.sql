-- A layer's stream for a list of document names, or for the whole corpus if the list is NULL.
CREATE OR REPLACE MACRO _internal.subcorpus_blocks(layer, within, documents) AS TABLE
SELECT s.*
FROM _internal.layer_blocks(layer := layer, within := within) AS s
WHERE documents IS NULL OR s.document_id IN (
    SELECT c.document_id FROM _catalogue AS c WHERE c.document IN (SELECT unnest(documents::VARCHAR[]))
);
