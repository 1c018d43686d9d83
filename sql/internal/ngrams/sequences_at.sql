-- One row for each sequence of `shortest` to `longest` words that begins at one of some `ngram_starts`
-- and stays in its unit. An open slot has the id 0, and its word is the `filler`.
CREATE OR REPLACE MACRO _internal.sequences_at(started, shortest, longest) AS TABLE
WITH with_room AS (
    SELECT *, least(longest, list_filter(ends, lambda e: e > place)[1] - place) AS room
    FROM query_table(started)
),
with_sizes AS (
    SELECT
        block_id, document_id, place, slot,
        CASE WHEN slot > 0 THEN ids[place + slot - 1] END AS filler,
        CASE
            WHEN slot = 0 THEN ids[place : place + room - 1]
            ELSE list_concat(ids[place : place + slot - 2], [0], ids[place + slot : place + room - 1])
        END AS run,
        unnest(range(greatest(shortest, slot), room + 1)) AS size
    FROM with_room
    WHERE room >= greatest(shortest, slot)
)
SELECT block_id, document_id, place, slot, filler, size, run[1 : size] AS ids FROM with_sizes;
