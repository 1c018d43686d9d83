-- The corpus's tags for nouns (N), adjectives (A) and verbs (V) that may stand in a term.
CREATE OR REPLACE MACRO _internal.term_tags() AS TABLE
SELECT DISTINCT
    label_id AS tag_id,
    CASE
        WHEN word_class IN ('NOUN', 'PROPN') THEN 'N'
        WHEN word_class = 'ADJ' THEN 'A'
        WHEN word_class = 'VERB' AND regexp_full_match(label, '(?i)VERB|V[BV][GN](-.*)?|VER:pp(er|re)|VLadj') THEN 'V'
    END AS kind
FROM _labels JOIN _internal.word_classes() USING (label_id)
WHERE kind IS NOT NULL;
