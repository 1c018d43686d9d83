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
        unnest(heads) AS head_offset,
        unnest(cased_lemmas.ids) AS cased_lemma_id,
        unnest(uposes.ids) AS upos_id,
        unnest(xposes.ids) AS xpos_id,
        unnest(features.ids) AS feats_id
        /* for each further attribute: , unnest(further_{n}.ids) AS further_{n}_id */
    FROM main.blocks
    LEFT JOIN _internal.attribute_ids('cased_lemma') AS cased_lemmas USING (block_id)
    LEFT JOIN _internal.attribute_ids('upos') AS uposes USING (block_id)
    LEFT JOIN _internal.attribute_ids('xpos') AS xposes USING (block_id)
    LEFT JOIN _internal.attribute_ids('feats') AS features USING (block_id)
    /* for each further attribute: LEFT JOIN _internal.attribute_ids({text}) AS further_{n} USING (block_id) */
    CROSS JOIN _internal.planned_as_many()
)
SELECT
    c.document, p.position, p.sentence,
    f.term AS form, w.term AS word, l.term AS lemma, t.label AS pos,
    cl.term AS cased_lemma, u.term AS upos, x.term AS xpos, coalesce(x.term, t.label) AS tag,
    m.term AS feats, r.label AS deprel, p.position + nullif(p.head_offset, 0) AS head
    /* for each further attribute: , further_{n}.term AS {name} */
FROM placed AS p
JOIN main.catalogue AS c USING (document_id)
JOIN main.terms AS f ON f.term_id = p.form_id
JOIN main.terms AS w ON w.term_id = p.word_id
LEFT JOIN main.terms AS l ON l.term_id = p.lemma_id
LEFT JOIN main.labels AS t ON t.label_id = p.tag_id
LEFT JOIN main.labels AS r ON r.label_id = p.relation_id
LEFT JOIN main.terms AS cl ON cl.term_id = p.cased_lemma_id
LEFT JOIN main.terms AS u ON u.term_id = p.upos_id
LEFT JOIN main.terms AS x ON x.term_id = p.xpos_id
LEFT JOIN main.terms AS m ON m.term_id = p.feats_id
/* for each further attribute: LEFT JOIN main.terms AS further_{n} ON further_{n}.term_id = p.further_{n}_id */;
