-- One row for each pair of `document_counts` that enough documents hold.
CREATE OR REPLACE MACRO _internal.widespread(counted, min_docs) AS TABLE
SELECT *
FROM (SELECT word_id, collocate_id, count(*) AS docs FROM query_table(counted) GROUP BY ALL)
WHERE docs >= min_docs;
