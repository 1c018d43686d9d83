-- One row a document, with its part of n: its sentences, or itself, even if it has no words.
CREATE OR REPLACE MACRO _internal.unit_totals(stream, chosen, unit) AS TABLE
SELECT document_id, 1::BIGINT AS n FROM query_table(chosen) WHERE unit = 'document'
UNION ALL
SELECT document_id, sum(len(starts))::BIGINT FROM query_table(stream) WHERE unit <> 'document' GROUP BY document_id;
