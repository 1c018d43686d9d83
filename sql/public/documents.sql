-- One row a document, with its metadata as further columns. Among numbers or dates, NA and its like are NULL.
CREATE OR REPLACE VIEW documents AS
SELECT * EXCLUDE (document_id) FROM typed_metadata;
