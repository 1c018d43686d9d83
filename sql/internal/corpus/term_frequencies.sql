-- One row a term of a stream, with its frequency. For the whole `word` layer the stored
-- frequencies answer, and `is_all_words` says that the stream is that one.
CREATE OR REPLACE MACRO _internal.term_frequencies(stream, is_all_words := false) AS TABLE
SELECT term_id, freq FROM _word_frequencies WHERE is_all_words
UNION ALL
SELECT term_id, count(*) AS freq
FROM (SELECT unnest(ids) AS term_id FROM query_table(stream) WHERE NOT is_all_words)
GROUP BY term_id;
