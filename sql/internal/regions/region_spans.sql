-- The spans of some rows of `document, position, length`: the tokens that any of them holds, with an
-- edge wherever one starts or ends. A document is a unit.
CREATE OR REPLACE MACRO _internal.region_spans(chosen, layer_name) AS TABLE
WITH chosen_places AS (
    SELECT c.document_id, r.position, least(r.length, c.tokens - r.position + 1) AS length
    FROM query_table(chosen) AS r JOIN _catalogue AS c USING (document)
    WHERE r.position BETWEEN 1 AND c.tokens AND r.length > 0
),
chosen_edges AS (
    SELECT document_id, address, sum(change) AS change
    FROM (
        SELECT document_id, unnest([first, last + 1]) AS address, unnest([1, -1]) AS change
        FROM _internal.with_addresses('chosen_places', layer_name, _internal.is_merged(layer_name))
    )
    GROUP BY ALL
)
SELECT document_id AS unit_id, address AS first, lead(address) OVER in_order - 1 AS last, true AS is_edge
FROM chosen_edges
WINDOW in_order AS (PARTITION BY document_id ORDER BY address)
QUALIFY sum(change) OVER in_order > 0;
