-- One row a language of a parallel corpus, and none in any other. Each language has all the tables,
-- but for this one and `sources`, in a schema of its own. A translation unit has one document_id in
-- all of them.
CREATE TABLE languages (
    lang VARCHAR NOT NULL,           -- as the first file that had it wrote it, such as fr-FR
    schema VARCHAR NOT NULL          -- main, for the source language
);
