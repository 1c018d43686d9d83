-- Pair counts, by unit or not, with the words (if `are_words`) or the collocates added up by pool.
CREATE OR REPLACE MACRO _internal.pooled_counts(counted, members, are_words) AS TABLE
WITH as_pools AS (
    SELECT c.* REPLACE (
        CASE WHEN are_words THEN o.pool ELSE c.word_id END AS word_id,
        CASE WHEN are_words THEN c.collocate_id ELSE o.pool END AS collocate_id
    )
    FROM query_table(counted) AS c
    JOIN query_table(members) AS o ON o.term_id = CASE WHEN are_words THEN c.word_id ELSE c.collocate_id END
)
SELECT COLUMNS('^(unit|word|collocate)_id$'), sum(f12)::BIGINT AS f12, sum(mass) AS mass FROM as_pools GROUP BY ALL;
