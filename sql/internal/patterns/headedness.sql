-- One row a label. Of a unit's tokens, the one whose part of speech ranks highest is its head.
CREATE OR REPLACE MACRO _internal.headedness() AS TABLE
SELECT
    label_id,
    CASE
        WHEN label LIKE 'V%' THEN 5
        WHEN regexp_matches(label, '^(NOUN|NOM|NN)') THEN 4
        WHEN regexp_matches(label, '^(PROPN|NE$|NP|NAM)') THEN 3
        WHEN regexp_matches(label, '^(ADJ|JJ|AJ)') THEN 2
        WHEN regexp_matches(label, '^(ADV|RB|AV)') THEN 1
        ELSE 0
    END AS strength
FROM main.labels;
