-- One row a region: a turn, sentence, paragraph, name or other stretch of a document's tokens.
CREATE OR REPLACE VIEW regions AS
SELECT
    c.document, r.kind, r.position::BIGINT AS position, r.length::BIGINT AS length,
    coalesce(r.attributes, MAP {}) AS attributes
FROM _internal.every_region() AS r JOIN catalogue AS c USING (document_id);
