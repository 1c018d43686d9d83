-- One row a token of a stream, as a *holding*: its segment holds the term, once. A segment is a sentence or
-- a document, as the stream is cut, and its id is the address of its first token. In a holding, `pool`
-- is the row or column that the term counts for, and `freq` is what it adds to that one's frequency.
-- A segment belongs to the unit in which it starts.
CREATE OR REPLACE MACRO _internal.segment_tokens(stream) AS TABLE
WITH open_segments AS (
    SELECT
        origin,
        max(origin + starts[-1]) OVER earlier AS open_segment,
        arg_max(unit_id, origin + starts[-1]) OVER earlier AS open_unit
    FROM query_table(stream)
    WINDOW earlier AS (ORDER BY origin ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
),
segment_parts AS (
    SELECT
        b.ids,
        unnest(list_prepend(o.open_unit, repeat([b.unit_id], len(b.starts)))) AS unit_id,
        unnest(list_prepend(o.open_segment, list_transform(b.starts, lambda s: origin + s))) AS segment_id,
        unnest(list_prepend(1, b.starts::BIGINT[])) AS opening,
        unnest(list_append(b.starts::BIGINT[], len(b.ids) + 1)) - 1 AS closing
    FROM query_table(stream) AS b JOIN open_segments AS o USING (origin)
)
SELECT unit_id, segment_id, term_id AS pool, term_id, 1 AS freq
FROM (
    SELECT unit_id, segment_id, unnest(ids[opening : closing]) AS term_id
    FROM segment_parts, _internal.planned_as_many()
);
