-- One row a pair, with its words and every number that a measure takes.
CREATE OR REPLACE MACRO contingency(counted, margins) AS TABLE
SELECT
    w.term AS word, k.term AS collocate, c.*,
    r.f1, s.f2, s.n, expected(r.f1, s.f2, s.n) AS expected,
    r.freq AS word_freq, s.freq AS collocate_freq, s.p
FROM query_table(counted) AS c
JOIN query_table(margins) AS r ON r.term_id = c.word_id
JOIN query_table(margins) AS s ON s.term_id = c.collocate_id
JOIN terms AS w ON w.term_id = c.word_id
JOIN terms AS k ON k.term_id = c.collocate_id;
