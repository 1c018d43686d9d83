-- The stretches of some blocks alone, which reads only those and their neighbours.
CREATE OR REPLACE MACRO _internal.stretches_at(stream, wanted, behind, ahead) AS TABLE
WITH wanted_and_neighbours AS (FROM _internal.blocks_around(stream, wanted)),
wanted_alone AS (
    FROM wanted_and_neighbours WHERE block_id IN (SELECT block_id FROM query_table(wanted))
)
FROM _internal.stretches('wanted_alone', 'wanted_and_neighbours', behind, ahead);
