-- One row for each time that two tokens of a stream meet in a window. Where the sides are equal,
-- a co-occurrence gives one row, lower id first, and `mirrored` supplies the other order.
-- `around` also holds the block after the stream's last, where it is only a part of the text.
CREATE OR REPLACE MACRO _internal.window_pairs(stream, around, left_span, right_span, min_distance) AS TABLE
WITH window_runs AS (
    SELECT unit_id, ids, own_from, own_to
    FROM _internal.padded_runs(stream, around, 0, greatest(left_span, right_span)), _internal.planned_as_many()
),
shifted AS (
    SELECT
        *,
        unnest(_internal.window_offsets(
            CASE WHEN left_span = right_span THEN 0 ELSE left_span END, right_span, min_distance
        )) AS distance
    FROM window_runs
),
met AS (
    SELECT
        unit_id, distance,
        unnest(ids[own_from : least(own_to, len(ids) - abs(distance))]) AS earlier,
        unnest(ids[own_from + abs(distance) : own_to + abs(distance)]) AS later
    FROM shifted
    WHERE own_from + abs(distance) <= len(ids)
),
-- XOR with `swap` turns either id into the other, or leaves both as they are. `least` and `greatest`
-- would branch on each pair, which costs twice as much as making the pairs.
with_swap AS (
    SELECT
        *,
        CASE
            WHEN left_span = right_span THEN xor(earlier, later) * (earlier > later)::INTEGER
            WHEN left_span > 0 THEN xor(earlier, later) * (distance < 0)::INTEGER
        END AS swap
    FROM met
)
SELECT
    unit_id, distance,
    CASE WHEN left_span = 0 THEN earlier ELSE xor(earlier, swap) END AS word_id,
    CASE WHEN left_span = 0 THEN later ELSE xor(later, swap) END AS collocate_id
FROM with_swap;
