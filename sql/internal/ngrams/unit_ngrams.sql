-- One row for each n-gram in each unit, among those that begin at some `ngram_starts`.
CREATE OR REPLACE MACRO _internal.unit_ngrams(started, shortest, longest) AS TABLE
WITH counts_by_unit AS (
    SELECT COLUMNS('^w\d'), unit_id, count(*) AS freq
    FROM _internal.ngrams_at(started, shortest, longest)
    GROUP BY ALL
)
FROM _internal.as_ids('counts_by_unit');
