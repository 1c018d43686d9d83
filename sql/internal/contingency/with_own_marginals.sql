-- A contingency relation in which the pairs of an import keep the marginals of their own lines.
CREATE OR REPLACE MACRO _internal.with_own_marginals(tables, import_name, alpha) AS TABLE
WITH own_lines AS (
    SELECT w.term AS word, k.term AS collocate, o.f1, o.f2, o.n
    FROM _own_marginals AS o
    JOIN _terms AS w ON w.term_id = o.word_id
    JOIN _terms AS k ON k.term_id = o.collocate_id
    WHERE o.counts = import_name
)
SELECT c.* REPLACE (
    coalesce(o.f1, c.f1) AS f1, coalesce(o.f2, c.f2) AS f2, coalesce(o.n, c.n) AS n,
    coalesce(_internal.expected(o.f1, o.f2, o.n), c.expected) AS expected,
    coalesce(o.f1, c.f1) AS word_freq, coalesce(o.f2, c.f2) AS collocate_freq,
    c.p * coalesce(pow(o.f2 / c.f2, alpha), 1) AS p
)
FROM query_table(tables) AS c LEFT JOIN own_lines AS o USING (word, collocate);
