-- One row for each n-gram or frame that begins at some `ngram_starts` at least `min_freq` times, in at
-- least `min_docs` documents. With `sifts`, a pass over their hashes first spares memory for the rare ones.
CREATE OR REPLACE MACRO _internal.ngram_counts(started, shortest, longest, min_freq, min_docs, sifts) AS TABLE
WITH frequent_hashes AS (
    SELECT hashed
    FROM _internal.ngrams_at(started, shortest, longest)
    WHERE sifts
    GROUP BY hashed
    HAVING count(*) >= min_freq
),
counts_by_unit AS (
    SELECT COLUMNS('^w\d'), unit_id, count(*) AS seen
    FROM _internal.ngrams_at(started, shortest, longest)
    WHERE NOT sifts OR hashed IN (FROM frequent_hashes)
    GROUP BY ALL
),
sequence_counts AS (
    SELECT COLUMNS('^w\d'), sum(seen)::BIGINT AS freq, count(*) AS docs
    FROM counts_by_unit
    GROUP BY ALL
    HAVING sum(seen) >= min_freq AND count(*) >= min_docs
)
FROM _internal.as_ids('sequence_counts');
