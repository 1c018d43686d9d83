-- One row a word of a stream, with its frequency and the number of documents that hold it.
CREATE OR REPLACE MACRO _internal.word_list(stream) AS TABLE
WITH by_term AS (
    SELECT term_id, sum(freq)::BIGINT AS freq, count(*) AS docs
    FROM _internal.unit_frequencies(stream)
    GROUP BY term_id
)
SELECT term_id, t.term AS word, w.freq, 1e6 * w.freq / (SELECT sum(b.freq) FROM by_term AS b) AS per_million, w.docs
FROM by_term AS w JOIN _terms AS t USING (term_id);
