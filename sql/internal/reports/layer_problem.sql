-- One row that says why a layer cannot be read, or none.
CREATE OR REPLACE MACRO _internal.layer_problem(layer_name) AS TABLE
WITH layer_facts AS (
    SELECT
        bool_or(b.tags IS NOT NULL) AS has_tags,
        bool_or(b.relations IS NOT NULL) AS has_relations
    FROM _blocks AS b
),
layer_checked AS (
    SELECT CASE
        WHEN _internal.is_merged(layer_name) THEN NULL
        WHEN layer_name IN ('pos', 'tag') AND f.has_tags OR layer_name = 'deprel' AND f.has_relations THEN NULL
        WHEN CASE WHEN layer_name = 'tag' THEN 'xpos' ELSE layer_name END
            IN (SELECT unnest(string_split(s.value, ',')) FROM _settings AS s WHERE s.name = 'attributes')
            THEN NULL
        ELSE 'There is no layer named ' || layer_name
    END AS problem
    FROM layer_facts AS f
)
SELECT problem FROM layer_checked WHERE NOT _internal.is_word_layer(layer_name) AND problem IS NOT NULL
UNION ALL
SELECT 'There is no layer named lemma, as this corpus has no lemmas'
WHERE layer_name = 'lemma' AND NOT EXISTS (FROM _blocks AS b WHERE b.lemmas IS NOT NULL);
