-- One row a region: a stretch of a document's tokens. `blocks` says where sentences lie, so a sentence
-- has a row here only if it has attributes.
CREATE TABLE stored_regions (
    document_id INTEGER NOT NULL,
    kind VARCHAR NOT NULL,
    position INTEGER NOT NULL,       -- of its first token in the document, from 1
    length INTEGER NOT NULL,
    depth INTEGER NOT NULL,          -- the regions that were open where it opened
    attributes MAP(VARCHAR, VARCHAR)
);

-- The rows of --metadata that describe speakers, or another key's values. They are kept for the
-- documents of later loads.
CREATE TABLE keyed_metadata (
    key VARCHAR NOT NULL,            -- a metadata column, or KIND.ATTRIBUTE
    value VARCHAR NOT NULL,
    metadata MAP(VARCHAR, VARCHAR) NOT NULL
);

-- The documents that were loaded in an earlier format, which kept no regions.
CREATE TABLE without_regions AS SELECT document_id FROM catalogue;
