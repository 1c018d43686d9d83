-- A word's translations in a parallel corpus, best first. The frequencies count the translation units
-- that have both sides, and `document` names a good example. `target` is the other language, which need
-- not be named where there is only one. Alternatives (mask|masks) and the words that fit * count as one.
CREATE OR REPLACE MACRO translations(node, target := NULL, max_length := 4, layer := 'word') AS TABLE
WITH translations_item AS (SELECT 1 AS number, CASE WHEN contains(node, '\') THEN node ELSE trim(node) END AS item),
translations_found AS (FROM _internal.query_words('translations_item', layer)),
translations_language AS (FROM _internal.other_language(target)),
translations_refused AS (
    FROM _internal.bad_arguments(layer, node := node)
    UNION ALL
    FROM _internal.bad_query(node, 'translations_found', layer)
    UNION ALL
    SELECT error(problem)::INTEGER
    FROM (
        SELECT CASE
            WHEN NOT _internal.is_word_layer(layer) THEN 'layer is word, form or lemma'
            WHEN NOT coalesce(try_cast(max_length AS DOUBLE) IN (1, 2, 3, 4, 5, 6, 7, 8), false)
                THEN 'max_length is a whole number from 1 to 8'
        END AS problem
    )
    WHERE problem IS NOT NULL
    UNION ALL
    SELECT 1 FROM translations_language WHERE schema = ''
),
translations_own AS (FROM _internal.word_blocks(layer, 'document')),
translations_other AS (
    SELECT block_id, document_id, phrase_starts AS starts, CASE
        WHEN layer = 'form' THEN _internal.block_forms(words, cased_at, cased)
        WHEN layer = 'lemma' THEN coalesce(lemmas, words)
        ELSE words
    END AS ids
    FROM _internal.in_each_language('blocks') SEMI JOIN translations_language USING (schema)
),
translations_terms AS (
    SELECT term_id, term FROM _internal.in_each_language('terms') SEMI JOIN translations_language USING (schema)
),
translations_aligned AS (
    SELECT document_id
    FROM _internal.in_each_language('catalogue')
    SEMI JOIN translations_language USING (schema)
    SEMI JOIN _catalogue USING (document_id)
),
translations_sources AS (FROM _internal.unit_lists('translations_own') SEMI JOIN translations_aligned USING (document_id)),
translations_texts AS (FROM _internal.unit_lists('translations_other') SEMI JOIN translations_aligned USING (document_id)),
translations_uses AS (
    SELECT 0 AS group_id, document_id, tokens, [term_id] AS ids
    FROM (SELECT document_id, len(ids) AS tokens, unnest(ids) AS term_id FROM translations_sources)
    SEMI JOIN translations_found USING (term_id)
),
translations_holders AS (FROM _internal.translation_holders('translations_uses')),
translations_own_spread AS (FROM _internal.unit_spread('translations_own', 'translations_aligned')),
translations_spread AS (FROM _internal.unit_spread('translations_other', 'translations_aligned')),
translations_words AS (FROM _internal.translation_words('translations_holders', 'translations_texts', 'translations_spread')),
translations_holdings AS (
    FROM (SELECT document_id, unnest(list_distinct(ids)) AS term_id FROM translations_texts)
    SEMI JOIN translations_words USING (term_id)
),
translations_sample AS (FROM _internal.sampled_holdings('translations_holdings')),
translations_shortlist AS (
    FROM _internal.linked_words(
        'translations_words', 'translations_holders', 'translations_sample',
        'translations_sources', 'translations_own_spread', 'translations_texts'
    )
),
translations_small AS (
    FROM _internal.small_words('translations_other', 'translations_terms', (SELECT lang FROM translations_language))
),
translations_own_terms AS (SELECT term_id, term FROM _terms),
translations_spellings AS (
    FROM _internal.same_spellings(
        'translations_holders', 'translations_words', 'translations_own_terms', 'translations_terms'
    )
),
translations_candidates AS (
    FROM _internal.translation_candidates(
        'translations_shortlist', 'translations_spellings', 'translations_holders', 'translations_texts',
        'translations_spread', 'translations_small', try_cast(max_length AS DOUBLE)
    )
),
translations_counted AS (
    SELECT *, (SELECT count(*) FROM translations_aligned) AS n
    FROM translations_candidates JOIN (
        SELECT ids, count(*) AS f2
        FROM _internal.sequence_holdings('translations_candidates', 'translations_texts')
        GROUP BY ids
    ) USING (ids)
),
translations_chosen AS (FROM _internal.chosen_translations('translations_counted', 'translations_holders')),
translations_rows AS (
    SELECT
        refusal AS place, refusal AS word, refusal AS translation, refusal AS f12, refusal AS word_freq,
        refusal AS translation_freq, refusal AS score, refusal AS document
    FROM translations_refused
    UNION ALL
    SELECT place, (SELECT min(label) FROM translations_found), translation, f12, f1, f2, score, c.document
    FROM _internal.spelt_translations('translations_chosen', 'translations_terms')
    JOIN _catalogue AS c USING (document_id)
)
SELECT * EXCLUDE (place) FROM translations_rows ORDER BY place;
