-- The contingency relation of some pools of words, in which each relation is a table of its own.
-- `chosen` is `seen` less the collocates that are not wanted. `example` is the closest co-occurrence, and
-- the first of those.
CREATE OR REPLACE MACRO _internal.sketch_cells(seen, chosen, nodes, frequencies, alpha) AS TABLE
WITH node_counts AS (
    SELECT
        s.shape, s.link_id, o.pool, o.label, _internal.word_of(s.collocate_id) AS term_id, count(*) AS f12,
        min({'reach': abs(s.distance), 'address': s.address, 'distance': s.distance, 'document_id': s.document_id})
            AS example
    FROM query_table(chosen) AS s JOIN query_table(nodes) AS o ON o.term_id = s.word_id
    GROUP BY ALL
),
row_sums AS (
    SELECT s.shape, s.link_id, o.pool, count(*) AS f1, count(DISTINCT _internal.word_of(s.collocate_id)) AS candidates
    FROM query_table(seen) AS s JOIN query_table(nodes) AS o ON o.term_id = s.word_id
    GROUP BY ALL
),
column_sums AS (
    SELECT shape, link_id, _internal.word_of(collocate_id) AS term_id, count(*) AS f2
    FROM query_table(chosen)
    GROUP BY ALL
),
relation_sums AS (
    SELECT shape, link_id, sum(f2)::BIGINT AS n, fsum(pow(f2, alpha)) AS raised
    FROM (SELECT shape, link_id, _internal.word_of(collocate_id), count(*) AS f2 FROM query_table(seen) GROUP BY ALL)
    GROUP BY ALL
),
word_freqs AS (
    SELECT _internal.word_of(term_id) AS term_id, sum(freq)::BIGINT AS freq FROM query_table(frequencies) GROUP BY 1
),
sketch_numbers AS (
    SELECT
        replace(c.shape, '{}', coalesce(k.term, '')) AS relation, c.pool, c.label AS word,
        t.term AS collocate, c.term_id, c.example, c.f12,
        q.f1, s.f2, r.n, q.candidates,
        w.freq AS word_freq, f.freq AS collocate_freq, pow(s.f2, alpha) / r.raised AS p
    FROM node_counts AS c
    JOIN column_sums AS s ON s.shape = c.shape AND s.link_id = c.link_id AND s.term_id = c.term_id
    JOIN row_sums AS q ON q.shape = c.shape AND q.link_id = c.link_id AND q.pool = c.pool
    JOIN relation_sums AS r ON r.shape = c.shape AND r.link_id = c.link_id
    JOIN _internal.pool_frequencies(nodes, frequencies) AS w ON w.pool = c.pool
    JOIN word_freqs AS f ON f.term_id = c.term_id
    JOIN main.terms AS t ON t.term_id = c.term_id
    LEFT JOIN main.terms AS k ON k.term_id = c.link_id
)
SELECT *, _internal.expected(f1, f2, n) AS expected, false AS in_window FROM sketch_numbers;
