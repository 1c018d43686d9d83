-- One row for each word in each of the parts, with its frequency there, which may be 0. `counted`
-- has document_id, word and freq; `parts` has document_id, tokens, part and bin.
CREATE OR REPLACE MACRO _internal.word_course(counted, parts, listed) AS TABLE
WITH part_sizes AS (SELECT part, bin, sum(tokens)::BIGINT AS tokens FROM query_table(parts) GROUP BY ALL),
in_parts AS (
    SELECT part, word, sum(freq)::BIGINT AS freq, count(*) AS docs
    FROM query_table(counted) JOIN query_table(parts) USING (document_id)
    GROUP BY ALL
)
SELECT
    w.place, s.part, w.word, coalesce(c.freq, 0) AS freq,
    1e6 * _internal.share(coalesce(c.freq, 0), s.tokens) AS per_million, coalesce(c.docs, 0) AS docs,
    s.bin, s.tokens
FROM query_table(listed) AS w
CROSS JOIN part_sizes AS s
LEFT JOIN in_parts AS c ON c.part = s.part AND c.word = w.word;
