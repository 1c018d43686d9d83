-- One row a token of a stream.
CREATE OR REPLACE MACRO _internal.stream_tokens(stream) AS TABLE
SELECT unit_id, unnest(ids) AS word_id FROM query_table(stream), _internal.planned_as_many();
