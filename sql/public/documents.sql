-- One row a document, with its metadata as further columns, and then the named subcorpora of whole documents.
-- Among numbers or dates, NA and its like are NULL.
CREATE OR REPLACE VIEW documents AS
SELECT * EXCLUDE (document_id) /* a column for each named subcorpus of whole documents */
FROM typed_metadata;
