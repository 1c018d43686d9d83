-- The contingency relation of a sketch, from `sketch_numbers`. `names` lists the relations, where {}
-- stands for the word `link_id`.
CREATE OR REPLACE MACRO _internal.sketch_cells(numbers, names, pools, frequencies) AS TABLE
SELECT
    replace(names[c.relation_id], '{}', coalesce(k.term, '')) AS relation, c.pool, w.label AS word,
    t.term AS collocate, c.term_id, c.f12, c.f1, c.f2, c.n, c.candidates, c.p, c.docs,
    w.freq AS word_freq, f.freq::BIGINT AS collocate_freq,
    {'relation_id': c.relation_id, 'link_id': c.link_id, 'pool': c.pool, 'term_id': c.term_id} AS cell,
    _internal.expected(c.f1, c.f2, c.n) AS expected, false AS in_window
FROM query_table(numbers) AS c
JOIN query_table(pools) AS w ON w.pool = c.pool
JOIN query_table(frequencies) AS f ON f.term_id = c.term_id
JOIN _terms AS t ON t.term_id = c.term_id
LEFT JOIN _terms AS k ON k.term_id = c.link_id;
