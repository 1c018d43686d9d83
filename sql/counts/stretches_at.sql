-- The stretches of some blocks alone, which reads only those and their neighbours.
CREATE OR REPLACE MACRO stretches_at(stream, wanted, behind, ahead) AS TABLE
WITH wanted_and_neighbours AS (
    SELECT *
    FROM query_table(stream)
    WHERE block_id IN (SELECT block_id + unnest([-1, 0, 1]) FROM query_table(wanted))
)
SELECT *
FROM stretches('wanted_and_neighbours', behind, ahead)
WHERE block_id IN (SELECT block_id FROM query_table(wanted));
