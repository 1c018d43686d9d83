-- A layer as a stream. One row is a block: its term ids, and the places where a unit that no pair
-- may cross (a document, sentence or phrase) starts.
CREATE OR REPLACE MACRO layer_blocks(layer := 'word', within := 'document') AS TABLE
SELECT
    b.block_id,
    b.document_id,
    CASE
        WHEN layer = 'word' THEN b.words
        WHEN layer = 'form' THEN block_forms(b.words, b.cased_at, b.cased)
        WHEN layer = 'lemma' THEN coalesce(b.lemmas, b.words)
        ELSE error('There is no layer named ' || layer)
    END AS ids,
    CASE
        WHEN within = 'document' THEN CASE WHEN b.position = 1 THEN [1] ELSE [] END::UTINYINT[]
        WHEN within = 'sentence' THEN b.sentence_starts
        WHEN within = 'phrase' THEN b.phrase_starts
        ELSE error('within is one of document, sentence and phrase')
    END AS starts
FROM blocks AS b;
