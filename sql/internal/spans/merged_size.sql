-- A document's number of tokens in a merged layer, where a unit is one token.
CREATE OR REPLACE MACRO _internal.merged_size(layer_name, measured_id) AS (
    SELECT coalesce(sum(len(b.ids)), 0)::BIGINT
    FROM _merged_blocks AS b
    WHERE b.layer = layer_name AND b.document_id = measured_id
);
