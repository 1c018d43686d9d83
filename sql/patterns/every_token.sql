-- One row for each token of a stream, as in `node_hits`.
CREATE OR REPLACE MACRO every_token(stream, behind, ahead) AS TABLE
WITH every_stretch AS (FROM stretches(stream, stream, behind, ahead), planned_as_many())
FROM own_tokens('every_stretch');
