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
        unnest(tags) AS tag_id,
        unnest(relations) AS relation_id,
        unnest(heads) AS head_offset
        /* for each stored attribute: , unnest(ids_{n}.ids) AS value_{n}_id */
    FROM blocks
    /* for each stored attribute: LEFT JOIN _internal.attribute_ids({text}) AS ids_{n} USING (block_id) */
    CROSS JOIN _internal.planned_as_many()
)
SELECT
    c.document, p.position, p.sentence,
    f.term AS form, w.term AS word, l.term AS lemma, t.label AS pos,
    /* the value of cased_lemma */ AS cased_lemma,
    /* the value of upos */ AS upos,
    /* the value of xpos */ AS xpos,
    coalesce(/* the value of xpos */, t.label) AS tag,
    /* the value of feats */ AS feats,
    r.label AS deprel,
    p.position + nullif(p.head_offset, 0) AS head
    /* for each further attribute: , value_{n}.term AS {name} */
FROM placed AS p
JOIN catalogue AS c USING (document_id)
JOIN terms AS f ON f.term_id = p.form_id
JOIN terms AS w ON w.term_id = p.word_id
LEFT JOIN terms AS l ON l.term_id = p.lemma_id
LEFT JOIN labels AS t ON t.label_id = p.tag_id
LEFT JOIN labels AS r ON r.label_id = p.relation_id
/* for each stored attribute: LEFT JOIN terms AS value_{n} ON value_{n}.term_id = p.value_{n}_id */;
