-- A concordance, in the order of the text. `phrase` is a word, or several with spaces between. Each
-- may have alternatives (war|peace) and the wildcard *. In a merged layer it is one token.
CREATE OR REPLACE MACRO kwic(phrase, width := 8, layer := 'word') AS TABLE
WITH kwic_items AS (
    SELECT unnest(items) AS item, generate_subscripts(items, 1) AS number
    FROM (
        SELECT CASE
            WHEN _internal.is_merged(layer) THEN [trim(phrase)]
            ELSE _internal.pieces_of(phrase)
        END AS items
    )
),
kwic_found AS (FROM _internal.query_words('kwic_items', layer)),
kwic_refused AS (
    FROM _internal.bad_arguments(layer, phrase := phrase, width := width)
    UNION ALL
    FROM _internal.bad_query(phrase, 'kwic_found', layer)
),
kwic_stream AS (FROM _internal.layer_blocks(layer := layer)),
kwic_terms AS (SELECT DISTINCT number, term_id FROM kwic_found WHERE term_id IS NOT NULL),
kwic_first AS (SELECT term_id FROM kwic_terms WHERE number = 1),
kwic_blocks AS (FROM _internal.blocks_holding('kwic_first', layer)),
kwic_tokens AS (
    SELECT h.unit_id AS document_id, h.origin + h.place AS opening, i.number, h.ids[h.place + i.number - 1] AS term_id
    FROM _internal.node_hits('kwic_stream', 'kwic_first', 'kwic_blocks', 0, 20) AS h, kwic_items AS i
),
kwic_spans AS (
    SELECT
        opening AS line, document_id, opening, opening + count(*) - 1 AS closing, []::BIGINT[] AS near,
        NULL::BIGINT AS sentence_first, NULL::BIGINT AS sentence_last
    FROM kwic_tokens LEFT JOIN (SELECT *, true AS fits FROM kwic_terms) USING (number, term_id)
    GROUP BY document_id, opening
    HAVING count(fits) = count(*)
),
kwic_placed AS (
    SELECT * FROM kwic_spans WHERE NOT _internal.is_merged(layer)
    UNION ALL
    SELECT * FROM _internal.in_words('kwic_spans', layer) WHERE _internal.is_merged(layer)
),
kwic_lines AS (
    SELECT refusal AS opening, refusal AS document, refusal AS position,
        refusal AS left_context, refusal AS match, refusal AS right_context
    FROM kwic_refused
    UNION ALL
    SELECT s.opening, c.document, t.position, t.left_context, t.match, t.right_context
    FROM _internal.span_texts('kwic_placed', width) AS t
    JOIN kwic_placed AS s USING (line)
    JOIN _catalogue AS c USING (document_id)
)
SELECT * EXCLUDE (opening) FROM kwic_lines ORDER BY opening;
