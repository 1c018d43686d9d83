-- Conditions that `subcorpus` keeps. Each works as a boolean metadata column, in every language.
CREATE TABLE named_subcorpora (name VARCHAR NOT NULL, condition VARCHAR NOT NULL);

-- One row a document that `--key` named. A translation unit has one for all its languages.
CREATE TABLE keyed_rows (
    document VARCHAR NOT NULL,
    digest UHUGEINT NOT NULL         -- MD5 of its row's text and metadata
);
