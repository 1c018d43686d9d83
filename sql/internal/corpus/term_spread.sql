-- One row a term of a stream, with its frequency and the number of documents that hold it.
CREATE OR REPLACE MACRO _internal.term_spread(stream) AS TABLE
SELECT term_id, sum(freq)::BIGINT AS freq, count(*) AS docs
FROM (
    SELECT term_id, count(*) AS freq
    FROM (SELECT document_id, unnest(ids) AS term_id FROM query_table(stream))
    GROUP BY term_id, document_id
)
GROUP BY term_id;
