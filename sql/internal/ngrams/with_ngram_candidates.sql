-- Some `ngram_splits` with `candidates`: how many different sequences of that length begin at `started`.
CREATE OR REPLACE MACRO _internal.with_ngram_candidates(splits, started, shortest, longest) AS TABLE
SELECT s.*, c.candidates
FROM query_table(splits) AS s
JOIN (
    SELECT size, count(*) AS candidates
    FROM (SELECT DISTINCT size, COLUMNS('^w\d') FROM _internal.ngrams_at(started, shortest, longest))
    GROUP BY size
) AS c ON c.size = len(s.ids);
