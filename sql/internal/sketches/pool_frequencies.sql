-- One row for each pool of words, with its corpus frequency.
CREATE OR REPLACE MACRO _internal.pool_frequencies(nodes, frequencies) AS TABLE
SELECT o.pool, min(o.label) AS label, sum(f.freq)::BIGINT AS freq
FROM query_table(nodes) AS o JOIN query_table(frequencies) AS f USING (term_id)
GROUP BY o.pool;
