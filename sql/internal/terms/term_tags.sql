-- The corpus's tags for nouns (N), adjectives (A) and verbs (V), in the tag sets of Universal
-- Dependencies, Penn, CLAWS, STTS and TreeTagger.
CREATE OR REPLACE MACRO _internal.term_tags() AS TABLE
SELECT
    label_id AS tag_id,
    CASE
        WHEN regexp_full_match(label, 'NOUN|PROPN|NN.*|NE|NP.*|NOM|NAM|NC') THEN 'N'
        WHEN regexp_full_match(label, 'ADJ.*|JJ.*|AJ.*') THEN 'A'
        WHEN regexp_full_match(label, 'VERB|V[BV][GN]|VER:pp(er|re)|VLadj') THEN 'V'
    END AS kind
FROM main.labels
WHERE kind IS NOT NULL;
