-- The `ids` of the n-grams or frames that hold one of some hits somewhere. A hit runs from
-- the address `opening` to `closing`. It may pass over a frame's slot, but not begin or end there.
CREATE OR REPLACE MACRO _internal.holding_hits(padded, slots, shortest, longest, hits) AS TABLE
WITH hit_reach AS (
    SELECT opening, closing, unnest(range(greatest(closing - longest + 1, 1), opening + 1)) AS address
    FROM query_table(hits)
),
hit_places AS (
    SELECT address, opening - address + 1 AS hit_from, closing - address + 1 AS hit_to FROM hit_reach
),
hit_starts AS (
    SELECT b.origin, b.unit_id, b.ids, b.cuts, h.address - b.origin AS place, unnest(slots) AS slot
    FROM query_table(padded) AS b
    JOIN (SELECT DISTINCT address FROM hit_places) AS h ON b.block_id = _internal.block_of(h.address)
    WHERE h.address - b.origin BETWEEN 1 AND b.size
),
hit_holders AS (
    SELECT DISTINCT COLUMNS('^w\d')
    FROM _internal.ngrams_at('hit_starts', shortest, longest) AS s
    JOIN hit_places AS h ON h.address = s.origin + s.place
    WHERE h.hit_to <= s.size AND s.slot NOT IN (h.hit_from, h.hit_to)
)
FROM _internal.as_ids('hit_holders');
