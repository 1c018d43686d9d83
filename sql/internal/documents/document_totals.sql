-- One row a document, with its part of n.
CREATE OR REPLACE MACRO _internal.document_totals(margins) AS TABLE
SELECT document_id, sum(f2)::BIGINT AS n FROM query_table(margins) GROUP BY document_id;
