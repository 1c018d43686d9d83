-- A stream in which each of some `long_stretches` stands in its document's place. Their edges cut
-- no window, so the counts by stretch add up to the documents'.
CREATE OR REPLACE MACRO _internal.by_stretch(stream, stretched) AS TABLE
SELECT b.* REPLACE (s.unit_id AS document_id)
FROM query_table(stream) AS b
ASOF JOIN query_table(stretched) AS s ON b.document_id = s.document_id AND b.block_id >= s.unit_id;
