-- One row for each token of some `ngram_blocks` and each of the `slots`: the places that may be open,
-- of which 0 is none. Equal sequences of `shortest` words or more have an equal `key`, a hash of
-- their first words. Others may share it, so a key serves only to pass over starts.
CREATE OR REPLACE MACRO _internal.ngram_starts(padded, slots, shortest) AS TABLE
WITH slotted AS (
    SELECT b.*, unnest(slots)::INTEGER AS slot FROM query_table(padded) AS b, _internal.planned_as_many()
),
first_words AS (
    SELECT
        origin, unit_id, ids, cuts, slot,
        unnest(range(1, size + 1)) AS place,
        unnest(_internal.key_words(ids, size, 1, slot, shortest)) AS word_1,
        unnest(_internal.key_words(ids, size, 2, slot, shortest)) AS word_2,
        unnest(_internal.key_words(ids, size, 3, slot, shortest)) AS word_3,
        unnest(_internal.key_words(ids, size, 4, slot, shortest)) AS word_4
    FROM slotted
)
SELECT origin, unit_id, ids, cuts, slot, place, hash(slot, word_1, word_2, word_3, word_4) AS key
FROM first_words;
