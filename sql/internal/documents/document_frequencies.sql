-- One row a term in a document of a stream.
CREATE OR REPLACE MACRO _internal.document_frequencies(stream) AS TABLE
SELECT document_id, word_id AS term_id, count(*) AS freq FROM _internal.stream_tokens(stream) GROUP BY ALL;
