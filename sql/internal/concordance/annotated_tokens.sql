-- One row for each token from the address `low` to `high`, as in the view `tokens`, which would read
-- every block. `stored` maps the name of each stored attribute to its value.
CREATE OR REPLACE MACRO _internal.annotated_tokens(low, high) AS TABLE
WITH passage AS (
    SELECT
        block_id::BIGINT * _internal.block_size() + unnest(range(1, len(words) + 1)) AS address,
        unnest(range(position, position + len(words))) AS position,
        sentences_before + unnest(_internal.sentence_numbers(sentence_starts, len(words))) AS sentence,
        unnest(_internal.block_forms(words, cased_at, cased)) AS form_id,
        unnest(lemmas) AS lemma_id, unnest(tags) AS tag_id,
        unnest(relations) AS relation_id, unnest(heads) AS head_offset
    FROM _blocks
    WHERE block_id BETWEEN _internal.block_of(low) AND _internal.block_of(high)
),
passage_ids AS (
    SELECT
        block_id::BIGINT * _internal.block_size() + unnest(range(1, len(ids) + 1)) AS address,
        attribute, unnest(ids) AS term_id
    FROM _token_attributes
    WHERE block_id BETWEEN _internal.block_of(low) AND _internal.block_of(high)
),
passage_values AS (
    SELECT address, map_from_entries(list((attribute, term))) AS stored
    FROM passage_ids JOIN _terms USING (term_id)
    GROUP BY address
)
SELECT
    p.position, p.sentence, f.term AS form, l.term AS lemma, t.label AS pos, r.label AS deprel,
    p.position + nullif(p.head_offset, 0) AS head, v.stored
FROM passage AS p
JOIN _terms AS f ON f.term_id = p.form_id
LEFT JOIN _terms AS l ON l.term_id = p.lemma_id
LEFT JOIN _labels AS t ON t.label_id = p.tag_id
LEFT JOIN _labels AS r ON r.label_id = p.relation_id
LEFT JOIN passage_values AS v USING (address)
WHERE address BETWEEN low AND high;
