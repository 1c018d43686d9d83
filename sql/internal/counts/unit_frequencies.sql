-- One row a term in a unit of a stream.
CREATE OR REPLACE MACRO _internal.unit_frequencies(stream) AS TABLE
SELECT unit_id, word_id AS term_id, count(*) AS freq FROM _internal.stream_tokens(stream) GROUP BY ALL;
