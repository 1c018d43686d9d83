-- A stream cut where units start. One row is the part of a unit that lies in one block, at
-- ids[own_from : own_to], with up to `behind` and `ahead` more tokens of that unit around it.
-- So every token is some row's own exactly once, and its whole window is in that row.
-- `origin + i` numbers ids[i] across the corpus. `around` holds the neighbours of the stream's blocks.
CREATE OR REPLACE MACRO _internal.stretches(stream, around, behind, ahead) AS TABLE
WITH block_tails AS (
    SELECT
        block_id + 1 AS block_id,
        ids[greatest(_internal.block_size() + 1 - behind, starts[-1]) :] AS tail
    FROM query_table(around)
    WHERE behind > 0
),
block_heads AS (
    SELECT block_id - 1 AS block_id, ids[1 : least(ahead, starts[1] - 1)] AS head
    FROM query_table(around)
    WHERE ahead > 0
),
flanked AS (
    SELECT
        b.block_id, b.document_id, b.ids, h.head,
        CASE WHEN b.starts[1] = 1 THEN NULL ELSE t.tail END AS tail,
        CASE WHEN b.starts[1] = 1 THEN b.starts ELSE [1] || b.starts END AS cuts
    FROM query_table(stream) AS b
    LEFT JOIN block_tails AS t USING (block_id)
    LEFT JOIN block_heads AS h USING (block_id)
),
cut AS (
    SELECT
        block_id, document_id,
        list_concat(tail, ids, head) AS padded,
        coalesce(len(tail), 0) AS shift,
        len(ids) AS size,
        unnest(cuts) AS opening,
        unnest(list_append(cuts[2:]::BIGINT[], len(ids) + 1)) - 1 AS closing
    FROM flanked
),
bounded AS (
    SELECT
        *,
        CASE WHEN opening = 1 THEN 0 ELSE shift + opening - 1 END AS skipped,
        CASE WHEN closing = size THEN len(padded) ELSE shift + closing END AS reached
    FROM cut
)
SELECT
    block_id, document_id,
    block_id::BIGINT * _internal.block_size() + skipped - shift AS origin,
    padded[skipped + 1 : reached] AS ids,
    shift + opening - skipped AS own_from,
    shift + closing - skipped AS own_to
FROM bounded;
