-- One row for each token of a stream, as in `node_hits`.
CREATE OR REPLACE MACRO _internal.every_token(stream, behind, ahead) AS TABLE
WITH every_stretch AS (FROM _internal.stretches(stream, stream, behind, ahead), _internal.planned_as_many())
FROM _internal.own_tokens('every_stretch');
