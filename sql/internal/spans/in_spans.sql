-- The *stream* of some spans, which is what every count reads. One row is the part of a span that lies
-- in one of a layer's blocks: its `unit_id`, its term `ids`, the address `origin` before the first of
-- them, and the places `starts` before which an edge lies. No pair crosses an edge.
-- `spans` has unit_id, the addresses `first` and `last`, and whether one `is_edge` at its first token.
-- One that is not must follow another, and start a block if windows are counted.
CREATE OR REPLACE MACRO _internal.in_spans(blocks, spans) AS TABLE
WITH span_blocks AS (
    SELECT *, unnest(range(_internal.block_of(first), _internal.block_of(last) + 1))::INTEGER AS block_id
    FROM query_table(spans)
),
span_parts AS (
    SELECT
        block_id, b.document_id, s.unit_id, b.ids, b.starts,
        greatest(s.first - _internal.origin_of(block_id) - 1, 0) AS skipped,
        least(s.last - _internal.origin_of(block_id), len(b.ids)) AS reached,
        s.is_edge AND s.first > _internal.origin_of(block_id) AS opens
    FROM query_table(blocks) AS b JOIN span_blocks AS s USING (block_id)
)
SELECT
    block_id, document_id, unit_id, _internal.origin_of(block_id) + skipped AS origin,
    ids[skipped + 1 : reached] AS ids,
    (
        CASE WHEN opens AND NOT list_contains(starts, skipped + 1) THEN [1] ELSE [] END
        || list_transform(list_filter(starts, lambda s: s > skipped AND s <= reached), lambda s: s - skipped)
    )::UTINYINT[] AS starts
FROM span_parts;
