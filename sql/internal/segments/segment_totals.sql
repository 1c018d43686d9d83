-- One row a unit, with its part of n: its segments. A document is one even if it has no words.
CREATE OR REPLACE MACRO _internal.segment_totals(stream, units, kind) AS TABLE
SELECT unit_id, sum(len(starts))::BIGINT AS n FROM query_table(stream) GROUP BY unit_id
UNION ALL
SELECT unit_id, 1 FROM query_table(units) WHERE tokens = 0 AND kind = 'document';
