-- The keys of `ngram_starts` are counted in `bins`, which is quicker the fewer those are. One row for
-- each bin that is met `min_freq` times.
CREATE OR REPLACE MACRO _internal.frequent_bins(padded, slots, shortest, min_freq, bins) AS TABLE
SELECT key % bins AS bin
FROM _internal.ngram_starts(padded, slots, shortest)
WHERE min_freq > 1
GROUP BY bin
HAVING count(*) >= min_freq;
