-- The `ngram_starts` at which a sequence may begin that is seen `min_freq` times, by `frequent_bins`.
CREATE OR REPLACE MACRO _internal.frequent_starts(padded, slots, shortest, min_freq, bins, frequent) AS TABLE
FROM _internal.ngram_starts(padded, slots, shortest)
WHERE min_freq <= 1 OR key % bins IN (SELECT bin FROM query_table(frequent));
