-- A token attribute as a layer, like `word_blocks`. A missing value is the term _, but a missing
-- cased_lemma is the form. `tag` is xpos, or else pos.
CREATE OR REPLACE MACRO _internal.attribute_blocks(attribute_name, within) AS TABLE
WITH label_terms AS (
    SELECT
        list(t.term_id ORDER BY l.label_id) FILTER (l.label_id IS NOT NULL) AS of_label,
        max(t.term_id) FILTER (t.term = '_') AS missing
    FROM (SELECT label_id, label FROM _labels UNION ALL SELECT NULL, '_') AS l
    JOIN _terms AS t ON t.term = l.label
)
SELECT
    b.block_id,
    b.document_id,
    list_transform(b.words, lambda id, i: coalesce(
        nullif(a.ids[i], 0),
        CASE
            WHEN attribute_name = 'cased_lemma' THEN coalesce(b.cased[list_position(b.cased_at, i)], id)
            WHEN attribute_name IN ('pos', 'tag') THEN t.of_label[b.tags[i]]
            WHEN attribute_name = 'deprel' THEN t.of_label[b.relations[i]]
        END,
        t.missing
    )) AS ids,
    _internal.starts_within(within, b.position, b.sentence_starts, b.phrase_starts) AS starts,
    b.tags, b.heads, b.relations
FROM _blocks AS b
LEFT JOIN _internal.attribute_ids(CASE WHEN attribute_name = 'tag' THEN 'xpos' ELSE attribute_name END) AS a
    USING (block_id)
CROSS JOIN label_terms AS t;
