-- The `ngram_starts` at which one of the `wanted` lists of `ids` may begin.
CREATE OR REPLACE MACRO _internal.starts_of(padded, slots, shortest, wanted) AS TABLE
WITH wanted_words AS (
    SELECT
        coalesce(list_position(ids, 0), 0)::INTEGER AS slot,
        list_transform(ids[1 : shortest], lambda id: nullif(id, 0)) AS head
    FROM query_table(wanted)
)
FROM _internal.ngram_starts(padded, slots, shortest)
WHERE key IN (SELECT hash(slot, head[1], head[2], head[3], head[4]) FROM wanted_words);
