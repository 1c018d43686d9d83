-- The rows of a stream for some blocks and their neighbours, which hold all their tokens' windows.
CREATE OR REPLACE MACRO _internal.blocks_around(stream, wanted) AS TABLE
SELECT *
FROM query_table(stream)
WHERE block_id IN (SELECT block_id + unnest([-1, 0, 1]) FROM query_table(wanted));
