-- One row for each sequence of `shortest` to `longest` words that begins at one of some `ngram_starts`
-- and crosses no edge. Lists are slow to cut and to group, so its terms are the columns w1 to w12,
-- NULL past its end, and `hashed` is a hash of those. An open slot is 0, and its word the `filler`.
CREATE OR REPLACE MACRO _internal.sequences_at(started, shortest, longest) AS TABLE
WITH with_cuts AS (
    -- The cuts after the first word, and one more at `longest`.
    SELECT *, ((cuts >> place::UHUGEINT) & 4095)::INTEGER | (1 << (longest - 1)) AS ahead FROM query_table(started)
),
with_words AS (
    SELECT
        origin, unit_id, place, slot,
        least(bit_count(xor(ahead, ahead - 1)), len(ids) - place + 1) AS room,  -- up to the lowest bit
        CASE WHEN slot > 0 THEN ids[place + slot - 1] END AS filler,
        _internal.word_at(ids, place, 1, slot, longest) AS v1, _internal.word_at(ids, place, 2, slot, longest) AS v2,
        _internal.word_at(ids, place, 3, slot, longest) AS v3, _internal.word_at(ids, place, 4, slot, longest) AS v4,
        _internal.word_at(ids, place, 5, slot, longest) AS v5, _internal.word_at(ids, place, 6, slot, longest) AS v6,
        _internal.word_at(ids, place, 7, slot, longest) AS v7, _internal.word_at(ids, place, 8, slot, longest) AS v8,
        _internal.word_at(ids, place, 9, slot, longest) AS v9, _internal.word_at(ids, place, 10, slot, longest) AS v10,
        _internal.word_at(ids, place, 11, slot, longest) AS v11, _internal.word_at(ids, place, 12, slot, longest) AS v12
    FROM with_cuts
),
with_sizes AS (
    SELECT w.*, s.range AS size
    FROM with_words AS w, range(shortest, longest + 1) AS s
    -- As one expression, or DuckDB would make a slow join of it.
    WHERE s.range - w.room <= 0 AND s.range - w.slot >= 0
)
SELECT
    origin, unit_id, place, slot, filler, size,
    _internal.word_within(v1, 1, size, longest) AS w1, _internal.word_within(v2, 2, size, longest) AS w2,
    _internal.word_within(v3, 3, size, longest) AS w3, _internal.word_within(v4, 4, size, longest) AS w4,
    _internal.word_within(v5, 5, size, longest) AS w5, _internal.word_within(v6, 6, size, longest) AS w6,
    _internal.word_within(v7, 7, size, longest) AS w7, _internal.word_within(v8, 8, size, longest) AS w8,
    _internal.word_within(v9, 9, size, longest) AS w9, _internal.word_within(v10, 10, size, longest) AS w10,
    _internal.word_within(v11, 11, size, longest) AS w11, _internal.word_within(v12, 12, size, longest) AS w12,
    hash(w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12) AS hashed
FROM with_sizes;
