-- How the text was tokenised, and the hash of the stored views and macros.
CREATE TABLE settings (name VARCHAR NOT NULL, value VARCHAR NOT NULL);

-- One row a loaded file.
CREATE TABLE sources (
    source VARCHAR NOT NULL,
    digest VARCHAR NOT NULL,
    whole BOOLEAN NOT NULL,          -- false once some of its documents were removed
    metadata MAP(VARCHAR, VARCHAR)   -- from --metadata, kept for documents that replace its own
);

-- One row a document. Metadata is kept as text; the view `typed_metadata` gives it types.
CREATE TABLE catalogue (
    document_id INTEGER NOT NULL,
    document VARCHAR NOT NULL,
    source VARCHAR,
    tokens BIGINT NOT NULL,
    metadata MAP(VARCHAR, VARCHAR)
);

-- One id for each string that is a word in any layer. Uncompressed, a word is found in a third of
-- the time.
CREATE TABLE terms (term_id INTEGER NOT NULL, term VARCHAR NOT NULL USING COMPRESSION uncompressed);

-- One id for each part of speech and dependency relation.
CREATE TABLE labels (label_id INTEGER NOT NULL, label VARCHAR NOT NULL);

-- The text, 128 tokens a row. A document's blocks have consecutive ids, and all but its last are
-- full. Places within a block count from 1.
CREATE TABLE blocks (
    block_id INTEGER NOT NULL,
    document_id INTEGER NOT NULL,
    position BIGINT NOT NULL,        -- of the first token in its document, from 1
    sentences_before BIGINT NOT NULL,
    words INTEGER[] NOT NULL,
    sentence_starts UTINYINT[] NOT NULL,
    phrase_starts UTINYINT[] NOT NULL,
    cased_at UTINYINT[] NOT NULL,    -- the places where the form differs from the word
    cased INTEGER[] NOT NULL,        -- and the forms there
    gaps VARCHAR NOT NULL,           -- the text before each token, and after a document's last,
                                     -- each closed by U+001F
    lemmas INTEGER[],
    tags INTEGER[],
    heads INTEGER[],                 -- the head's position less the token's own; 0 for none
    relations INTEGER[]
);

-- The blocks in which a term occurs, in any layer. A load adds a row a term for each run of blocks.
CREATE TABLE postings (term_id INTEGER NOT NULL, block_ids INTEGER[] NOT NULL);

-- Frequencies in the `word` layer, kept so that a query about one word needs no scan.
CREATE TABLE word_frequencies (term_id INTEGER NOT NULL, freq BIGINT NOT NULL);

-- Stored counts. `options` holds, as JSON, all that is needed to count again.
CREATE TABLE stored_counts (
    counts VARCHAR NOT NULL,
    options VARCHAR NOT NULL,
    is_symmetric BOOLEAN NOT NULL,   -- if so, stored_pairs has one order of each pair
    is_imported BOOLEAN NOT NULL,    -- if so, `options` describes the file, and no text is behind it
    in_window BOOLEAN NOT NULL
);

CREATE TABLE stored_pairs (
    counts VARCHAR NOT NULL,
    word_id INTEGER NOT NULL,
    collocate_id INTEGER NOT NULL,
    f12 BIGINT NOT NULL
);

CREATE TABLE stored_margins (
    counts VARCHAR NOT NULL,
    term_id INTEGER NOT NULL,
    freq BIGINT,                     -- NULL in an import
    row_sum BIGINT NOT NULL,
    column_sum BIGINT NOT NULL,
    f1 BIGINT NOT NULL,              -- f1, f2, n and p follow the count's own convention
    f2 BIGINT NOT NULL,
    n BIGINT NOT NULL,
    p DOUBLE,
    row_place INTEGER,               -- in an import, the order of the file's rows and columns
    column_place INTEGER
);

-- The lines of an import whose marginals differ from those that stored_margins has for its words.
CREATE TABLE own_marginals (
    counts VARCHAR NOT NULL,
    word_id INTEGER NOT NULL,
    collocate_id INTEGER NOT NULL,
    f1 BIGINT NOT NULL,
    f2 BIGINT NOT NULL,
    n BIGINT NOT NULL,
    p DOUBLE
);

-- One row a layer that `merge` made from `word`, `form` or `lemma`. `rounds` is a JSON list of the
-- options by which each round finds its candidates.
CREATE TABLE merged_layers (layer VARCHAR NOT NULL, base VARCHAR NOT NULL, rounds VARCHAR NOT NULL);

-- Each round's fixed list. `parts` is a word and a collocate, or the words of a listed expression.
CREATE TABLE merged_units (
    layer VARCHAR NOT NULL,
    round INTEGER NOT NULL,
    parts INTEGER[] NOT NULL,
    priority BIGINT NOT NULL,
    score DOUBLE
);

-- A merged layer's tokens, laid out as in `blocks`, with block ids of the layer's own.
CREATE TABLE merged_blocks (
    layer VARCHAR NOT NULL,
    block_id INTEGER NOT NULL,
    document_id INTEGER NOT NULL,
    position BIGINT NOT NULL,
    ids INTEGER[] NOT NULL,
    sentence_starts UTINYINT[] NOT NULL,
    phrase_starts UTINYINT[] NOT NULL,
    word_address BIGINT NOT NULL,    -- in `blocks`, of the first word: block_id * 128 + place
    offsets INTEGER[] NOT NULL,      -- words from there to each token's first, and past the last
    tags INTEGER[],
    heads INTEGER[],
    relations INTEGER[]
);

CREATE TABLE merged_postings (
    layer VARCHAR NOT NULL,
    term_id INTEGER NOT NULL,
    block_ids INTEGER[] NOT NULL
);

-- Dense vectors, all of one length. `settings` says how they were made, and whether they are stale.
CREATE TABLE stored_vectors (term_id INTEGER NOT NULL, freq BIGINT NOT NULL, vector FLOAT[] NOT NULL);
