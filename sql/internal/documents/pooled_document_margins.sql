-- `document_marginals`, added up by pool.
CREATE OR REPLACE MACRO _internal.pooled_document_margins(margins, members) AS TABLE
SELECT
    m.document_id, o.pool AS term_id,
    sum(m.freq)::BIGINT AS freq, sum(m.f1)::BIGINT AS f1, sum(m.f2)::BIGINT AS f2
FROM query_table(margins) AS m JOIN query_table(members) AS o USING (term_id)
GROUP BY 1, 2;
