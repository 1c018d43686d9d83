-- Pair counts of tagged ids, added up by word.
CREATE OR REPLACE MACRO _internal.untagged_counts(counted) AS TABLE
SELECT _internal.word_of(word_id) AS word_id, _internal.word_of(collocate_id) AS collocate_id, sum(f12)::BIGINT AS f12
FROM query_table(counted)
GROUP BY 1, 2;
