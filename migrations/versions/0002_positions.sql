DROP TABLE postings;
DROP TABLE merged_postings;

-- The index: where each term stands. An address is block_id * 128 + the place in the block, from 1.
-- Blocks are indexed in runs, and a run's rows are sorted by term. A row has at most 256 offsets,
-- since DuckDB reads 2,048 lists at a time, and long ones would slow every lookup.
CREATE TABLE positions (
    layer VARCHAR NOT NULL,          -- a merged layer's name, or '' for word, form and lemma together
    term_id INTEGER NOT NULL,
    first_block INTEGER NOT NULL,    -- of the run, which ends where the layer's next run starts
    offsets INTEGER[] NOT NULL       -- each address less first_block * 128, ascending
);

-- A block's values of cased_lemma, upos, xpos, feats, or a vertical file's further column, as term
-- ids. 0 is a missing value, and a block with no value has no row.
CREATE TABLE token_attributes (
    attribute VARCHAR NOT NULL,
    block_id INTEGER NOT NULL,
    ids INTEGER[] NOT NULL
);

-- One row for each written form that a treebank splits into several tokens, like du or don't.
CREATE TABLE contractions (
    address BIGINT NOT NULL,         -- of its first token
    size INTEGER NOT NULL,
    form_id INTEGER NOT NULL,
    word_id INTEGER NOT NULL
);

-- Annotated documents that were loaded in format 1, and so have no attributes and no contractions.
CREATE TABLE outdated_documents (document_id INTEGER NOT NULL);

-- Every label is a term too, and so is the _ that stands for a missing value.
INSERT INTO terms
SELECT (SELECT coalesce(max(term_id), 0) FROM terms) + row_number() OVER (ORDER BY term), term
FROM (SELECT label AS term FROM labels UNION SELECT '_') ANTI JOIN terms USING (term);
