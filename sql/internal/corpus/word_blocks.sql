-- The layer `word`, `form` or `lemma`. One row is a block: its term ids, the places
-- where a document, sentence or phrase starts, and its annotations.
CREATE OR REPLACE MACRO _internal.word_blocks(layer, within) AS TABLE
SELECT
    b.block_id,
    b.document_id,
    CASE
        WHEN layer = 'form' THEN _internal.block_forms(b.words, b.cased_at, b.cased)
        WHEN layer = 'lemma' THEN coalesce(b.lemmas, b.words)
        ELSE b.words
    END AS ids,
    _internal.starts_within(within, b.position, b.sentence_starts, b.phrase_starts) AS starts,
    b.tags, b.heads, b.relations
FROM _blocks AS b;
