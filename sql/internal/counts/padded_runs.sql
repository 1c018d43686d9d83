-- A stream cut at its edges. One row is a run of tokens in one block, at ids[own_from : own_to], with
-- up to `behind` and `ahead` more around it where no edge lies between. So every token is some row's
-- own exactly once, and its whole window is in that row. `origin + i` is the address of ids[i].
-- `around` holds the neighbours of the stream's blocks.
CREATE OR REPLACE MACRO _internal.padded_runs(stream, around, behind, ahead) AS TABLE
WITH block_tails AS (
    SELECT
        origin + len(ids) AS origin,
        ids[greatest(len(ids) + 1 - behind, starts[-1], 1) :] AS tail
    FROM query_table(around)
    WHERE behind > 0
),
block_heads AS (
    SELECT origin, ids[1 : least(ahead, starts[1] - 1)] AS head
    FROM query_table(around)
    WHERE ahead > 0
),
flanked AS (
    SELECT
        b.block_id, b.unit_id, b.origin, b.ids, h.head,
        CASE WHEN b.starts[1] = 1 THEN NULL ELSE t.tail END AS tail,
        CASE WHEN b.starts[1] = 1 THEN b.starts ELSE [1] || b.starts END AS cuts
    FROM query_table(stream) AS b
    LEFT JOIN block_tails AS t ON t.origin = b.origin
    LEFT JOIN block_heads AS h ON h.origin = b.origin + len(b.ids)
),
cut AS (
    SELECT
        block_id, unit_id, origin,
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
    block_id, unit_id,
    origin + skipped - shift AS origin,
    padded[skipped + 1 : reached] AS ids,
    shift + opening - skipped AS own_from,
    shift + closing - skipped AS own_to
FROM bounded;
