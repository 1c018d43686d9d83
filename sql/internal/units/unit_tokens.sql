-- One row a token of a stream, as a *holding*: its unit holds the term, once. A unit is a sentence or
-- a document, as the stream is cut, and its id is the address of its first token. In a holding, `pool`
-- is the row or column that the term counts for, and `freq` is what it adds to that one's frequency.
CREATE OR REPLACE MACRO _internal.unit_tokens(stream) AS TABLE
WITH open_units AS (
    SELECT
        block_id,
        max(block_id::BIGINT * _internal.block_size() + starts[-1]) OVER earlier AS open_unit,
        max(document_id) FILTER (len(starts) > 0) OVER earlier AS open_document
    FROM query_table(stream)
    WINDOW earlier AS (ORDER BY block_id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
),
unit_parts AS (
    SELECT
        b.ids,
        unnest(list_prepend(o.open_document, repeat([b.document_id], len(b.starts)))) AS document_id,
        unnest(list_prepend(
            o.open_unit, list_transform(b.starts, lambda s: b.block_id::BIGINT * _internal.block_size() + s)
        )) AS unit_id,
        unnest(list_prepend(1, b.starts::BIGINT[])) AS opening,
        unnest(list_append(b.starts::BIGINT[], len(b.ids) + 1)) - 1 AS closing
    FROM query_table(stream) AS b JOIN open_units AS o USING (block_id)
)
SELECT document_id, unit_id, term_id AS pool, term_id, 1 AS freq
FROM (
    SELECT document_id, unit_id, unnest(ids[opening : closing]) AS term_id
    FROM unit_parts, _internal.planned_as_many()
);
