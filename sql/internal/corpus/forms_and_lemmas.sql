-- How often each form has each lemma, where one of the two is the word `written`. The word's first
-- thousand blocks are counted.
CREATE OR REPLACE MACRO _internal.forms_and_lemmas(written) AS TABLE
WITH sought_term AS (SELECT term_id FROM _internal.named_terms([written], 'word')),
sought_blocks AS (
    SELECT words, coalesce(lemmas, words) AS lemmas FROM _blocks
    WHERE block_id IN (FROM _internal.blocks_holding('sought_term', 'lemma'))
    ORDER BY block_id LIMIT 1000
),
sought_counts AS (
    SELECT word_id, lemma_id, count(*) AS freq
    FROM (SELECT unnest(words) AS word_id, unnest(lemmas) AS lemma_id FROM sought_blocks)
    WHERE word_id IN (FROM sought_term) OR lemma_id IN (FROM sought_term)
    GROUP BY ALL
)
SELECT w.term AS form, l.term AS lemma, c.freq, c.word_id IN (FROM sought_term) AS is_form,
    c.lemma_id IN (FROM sought_term) AS is_lemma
FROM sought_counts AS c
JOIN _terms AS w ON w.term_id = c.word_id
JOIN _terms AS l ON l.term_id = c.lemma_id;
