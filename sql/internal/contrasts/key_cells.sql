-- The contingency relation of two frequency lists: f12 is an item's frequency in a, f1 the size of
-- a, f2 its frequency in both, and n the size of both. Each list has word, collocate, freq and docs.
-- A size counts the listed kind of item, and a rate is of the side's tokens.
CREATE OR REPLACE MACRO _internal.key_cells(listed_a, size_a, listed_b, size_b, tokens_a, tokens_b) AS TABLE
WITH both_lists AS (
    SELECT
        word, collocate, sum(in_a)::BIGINT AS freq_a, sum(in_b)::BIGINT AS freq_b,
        sum(held_a)::BIGINT AS docs_a, sum(held_b)::BIGINT AS docs_b
    FROM (
        SELECT word, collocate, freq AS in_a, 0 AS in_b, docs AS held_a, 0 AS held_b FROM query_table(listed_a)
        UNION ALL
        SELECT word, collocate, 0, freq, 0, docs FROM query_table(listed_b)
    )
    GROUP BY word, collocate
)
SELECT
    l.*, 1e6 * _internal.share(l.freq_a, tokens_a) AS per_million_a, 1e6 * _internal.share(l.freq_b, tokens_b) AS per_million_b,
    l.freq_a AS f12, a.size AS f1, l.freq_a + l.freq_b AS f2, a.size + b.size AS n,
    _internal.expected(a.size, l.freq_a + l.freq_b, a.size + b.size) AS expected,
    (SELECT count(*) FROM both_lists) AS candidates, false AS in_window,
    a.size AS word_freq, l.freq_a + l.freq_b AS collocate_freq, _internal.share(l.freq_a + l.freq_b, a.size + b.size) AS p
FROM both_lists AS l, query_table(size_a) AS a, query_table(size_b) AS b;
