-- Each document's part of `unit_margins`.
CREATE OR REPLACE MACRO _internal.document_unit_margins(members) AS TABLE
SELECT document_id, pool AS term_id, sum(freq)::BIGINT AS freq, count(*) AS f1, count(*) AS f2
FROM query_table(members)
GROUP BY ALL;
