-- One row for each n-gram or frame that begins at some `ngram_starts` at least `min_freq` times, in
-- at least `min_docs` documents. Lists are slow to group, so the rare ones are first told by a hash.
CREATE OR REPLACE MACRO _internal.ngram_counts(started, shortest, longest, min_freq, min_docs) AS TABLE
WITH frequent_hashes AS (
    SELECT hash(ids) AS hashed
    FROM _internal.ngrams_at(started, shortest, longest)
    WHERE min_freq > 1
    GROUP BY hashed
    HAVING count(*) >= min_freq
)
SELECT ids, count(*) AS freq, count(DISTINCT document_id) AS docs
FROM _internal.ngrams_at(started, shortest, longest)
WHERE min_freq <= 1 OR hash(ids) IN (FROM frequent_hashes)
GROUP BY ids
HAVING count(*) >= min_freq AND count(DISTINCT document_id) >= min_docs;
