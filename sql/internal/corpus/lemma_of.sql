-- The commonest lemma of a word form in some documents, with its hits there, and how many of those
-- are other forms. The form's first thousand blocks decide which lemma it is.
CREATE OR REPLACE MACRO _internal.lemma_of(written, documents) AS TABLE
WITH form_term AS (SELECT term_id FROM _internal.named_terms([written], 'word')),
form_blocks AS (
    SELECT block_id, words, lemmas FROM _blocks
    WHERE block_id IN (FROM _internal.blocks_holding('form_term', 'word'))
        AND document_id IN (FROM query_table(documents)) AND lemmas IS NOT NULL
    ORDER BY block_id LIMIT 1000
),
lemma_term AS (
    SELECT lemma_id AS term_id
    FROM (SELECT unnest(words) AS word_id, unnest(lemmas) AS lemma_id FROM form_blocks)
    WHERE word_id = (FROM form_term)
    GROUP BY lemma_id
    ORDER BY count(*) DESC, lemma_id LIMIT 1
),
lemma_tokens AS (
    SELECT unnest(words) AS word_id, unnest(coalesce(lemmas, words)) AS term_id FROM _blocks
    WHERE block_id IN (FROM _internal.blocks_holding('lemma_term', 'lemma'))
        AND document_id IN (FROM query_table(documents))
),
lemma_counts AS (
    SELECT count(*) AS hits, count(*) FILTER (word_id <> (FROM form_term)) AS other_forms
    FROM lemma_tokens WHERE term_id = (FROM lemma_term)
)
SELECT t.term AS lemma, c.hits, c.other_forms
FROM lemma_counts AS c, _terms AS t WHERE t.term_id = (FROM lemma_term);
