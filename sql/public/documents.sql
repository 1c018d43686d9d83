-- One row a document, with its metadata as further columns.
CREATE OR REPLACE VIEW documents AS
SELECT * EXCLUDE (document_id) FROM main.typed_metadata;
