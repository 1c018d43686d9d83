-- One row for each n-gram in each document, among those that begin at some `ngram_starts`.
CREATE OR REPLACE MACRO _internal.document_ngrams(started, shortest, longest) AS TABLE
WITH counts_by_document AS (
    SELECT COLUMNS('^w\d'), document_id, count(*) AS freq
    FROM _internal.ngrams_at(started, shortest, longest)
    GROUP BY ALL
)
FROM _internal.as_ids('counts_by_document');
