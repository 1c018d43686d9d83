-- One row a label. Of a multiword unit's tokens, the one whose part of speech ranks highest is its head.
CREATE OR REPLACE MACRO _internal.headedness() AS TABLE
SELECT
    label_id,
    max(CASE
        WHEN label ILIKE 'V%' THEN 5
        ELSE coalesce(list_position(['ADV', 'ADJ', 'PROPN', 'NOUN'], word_class), 0)
    END) AS strength
FROM _labels LEFT JOIN _internal.word_classes() USING (label_id)
GROUP BY label_id;
