-- One row for each of a sketch's nodes, from its hits in each batch. `names` lists the nodes.
CREATE OR REPLACE MACRO _internal.pool_frequencies(hits, names) AS TABLE
SELECT pool, names[pool] AS label, sum(freq)::BIGINT AS freq FROM query_table(hits) GROUP BY pool;
