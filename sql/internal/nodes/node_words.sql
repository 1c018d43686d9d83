-- The `query_words` of a node, with its `size` in tokens and one label. A multiword unit, or another
-- token with a space in it, stands for itself where the layer has it.
CREATE OR REPLACE MACRO _internal.node_words(written, layer_name) AS TABLE
WITH node_items AS (
    SELECT
        unnest(list_prepend(CASE WHEN contains(written, '\') THEN written ELSE trim(written) END, pieces)) AS item,
        unnest(range(len(pieces) + 1)) AS number
    FROM (SELECT CASE WHEN len(_internal.pieces_of(written)) > 1 THEN _internal.pieces_of(written) ELSE [] END AS pieces)
),
node_readings AS (FROM _internal.query_words('node_items', layer_name)),
node_whole AS (
    SELECT
        max(number) = 0 OR coalesce(bool_or(
            number = 0 AND contains(alternative, ' ')
            AND NOT (_internal.is_word_layer(layer_name) AND regexp_matches(written, '[*|]'))
            AND term_id IN (
                SELECT p.term_id FROM _positions AS p
                WHERE len(_internal.pieces_of(written)) > 1
                    AND p.layer = CASE WHEN _internal.is_word_layer(layer_name) THEN '' ELSE layer_name END
            )
        ), false) AS is_one_token,
        max(number) AS size,
        CASE WHEN NOT regexp_matches(written, '[*|]')
            THEN string_agg(CASE WHEN number > 0 THEN label END, ' ' ORDER BY number)
            ELSE trim(regexp_replace(written, '\s+', ' ', 'g'))
        END AS phrase
    FROM node_readings
)
SELECT
    greatest(number, 1) AS number, alternative, term_id,
    CASE WHEN is_one_token THEN label ELSE phrase END AS label,
    CASE WHEN is_one_token THEN 1 ELSE size END AS size
FROM node_readings, node_whole
WHERE is_one_token = (number = 0);
