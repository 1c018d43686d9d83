-- The `padded_runs` of some blocks alone, which reads only those and their neighbours.
CREATE OR REPLACE MACRO _internal.padded_runs_at(stream, wanted, behind, ahead) AS TABLE
WITH wanted_and_neighbours AS (
    FROM query_table(stream) WHERE block_id IN (SELECT block_id + unnest([-1, 0, 1]) FROM query_table(wanted))
),
wanted_alone AS (
    FROM wanted_and_neighbours WHERE block_id IN (SELECT block_id FROM query_table(wanted))
)
FROM _internal.padded_runs('wanted_alone', 'wanted_and_neighbours', behind, ahead);
