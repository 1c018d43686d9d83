-- One row a token.
CREATE OR REPLACE VIEW tokens AS
WITH placed AS (
    SELECT
        document_id,
        unnest(range(position, position + len(words))) AS position,
        sentences_before + unnest(_internal.sentence_numbers(sentence_starts, len(words))) AS sentence,
        unnest(_internal.block_forms(words, cased_at, cased)) AS form_id,
        unnest(words) AS word_id,
        unnest(lemmas) AS lemma_id,
        unnest(tags) AS tag_id
    FROM main.blocks, _internal.planned_as_many()
)
SELECT
    c.document, p.position, p.sentence,
    f.term AS form, w.term AS word, l.term AS lemma, t.label AS pos
FROM placed AS p
JOIN main.catalogue AS c USING (document_id)
JOIN main.terms AS f ON f.term_id = p.form_id
JOIN main.terms AS w ON w.term_id = p.word_id
LEFT JOIN main.terms AS l ON l.term_id = p.lemma_id
LEFT JOIN main.labels AS t ON t.label_id = p.tag_id;
