-- The counts and margins of a sketch's cells, in which each relation is a table of its own. `met` has
-- the nodes' pairs of tokens, and `parts` is from `column_parts`. A collocate that is not `wanted`
-- counts only in f1 and n.
CREATE OR REPLACE MACRO _internal.sketch_numbers(met, parts, alpha, min_freq) AS TABLE
WITH node_counts AS (
    SELECT
        relation_id, link_id, pool, _internal.word_of(collocate_id) AS term_id,
        count(*) AS seen, count(*) FILTER (wanted) AS f12, count(DISTINCT document_id) FILTER (wanted) AS docs
    FROM query_table(met)
    GROUP BY ALL
),
row_sums AS (
    SELECT relation_id, link_id, pool, sum(seen)::BIGINT AS f1, count(*) AS candidates FROM node_counts GROUP BY ALL
),
word_sums AS (
    SELECT
        relation_id, link_id, _internal.word_of(collocate_id) AS term_id,
        sum(f2)::BIGINT AS seen, (sum(f2) FILTER (wanted))::BIGINT AS f2
    FROM query_table(parts)
    GROUP BY ALL
),
relation_sums AS (
    SELECT relation_id, link_id, sum(seen)::BIGINT AS n, fsum(pow(seen, alpha)) AS raised FROM word_sums GROUP BY ALL
)
SELECT
    relation_id, link_id, pool, term_id, c.f12, q.f1, s.f2, r.n, q.candidates, pow(s.f2, alpha) / r.raised AS p,
    c.docs
FROM node_counts AS c
JOIN word_sums AS s USING (relation_id, link_id, term_id)
JOIN row_sums AS q USING (relation_id, link_id, pool)
JOIN relation_sums AS r USING (relation_id, link_id)
WHERE c.f12 > 0
QUALIFY max(c.f12) OVER (PARTITION BY relation_id, link_id, term_id) >= min_freq
ORDER BY relation_id, link_id, pool, term_id;
