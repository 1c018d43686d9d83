-- The `ngram_starts` at which a sequence may begin that is seen `min_freq` times. Keys are counted in
-- bins, which is quicker the fewer they are: chance fills a bin to a quarter of `min_freq`.
CREATE OR REPLACE MACRO _internal.frequent_starts(padded, slots, shortest, min_freq) AS TABLE
WITH key_bins AS (
    SELECT (4 * coalesce(sum(size), 0) * len(slots) // greatest(min_freq, 1) + 1)::UBIGINT AS bins
    FROM query_table(padded)
),
full_bins AS (
    SELECT key % (FROM key_bins) AS bin
    FROM _internal.ngram_starts(padded, slots, shortest)
    WHERE min_freq > 1
    GROUP BY bin
    HAVING count(*) >= min_freq
)
FROM _internal.ngram_starts(padded, slots, shortest)
WHERE min_freq <= 1 OR key % (FROM key_bins) IN (FROM full_bins);
