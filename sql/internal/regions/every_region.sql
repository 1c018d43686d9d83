-- The rows of `stored_regions`, with one for every sentence.
CREATE OR REPLACE MACRO _internal.every_region() AS TABLE
WITH sentence_firsts AS (
    SELECT document_id, (position - 1 + unnest(sentence_starts))::INTEGER AS position FROM _blocks
),
whole_sentences AS (
    SELECT
        document_id, position,
        (lead(position, 1, c.tokens + 1) OVER (PARTITION BY document_id ORDER BY position) - position)::INTEGER AS length
    FROM sentence_firsts JOIN _catalogue AS c USING (document_id)
),
described_sentences AS (
    SELECT document_id, position, arg_max(attributes, depth) AS attributes
    FROM _stored_regions WHERE kind = 's' GROUP BY document_id, position
)
SELECT document_id, kind, position, length, depth, attributes FROM _stored_regions WHERE kind <> 's'
UNION ALL
SELECT document_id, 's', position, length, 0, attributes
FROM whole_sentences LEFT JOIN described_sentences USING (document_id, position);
