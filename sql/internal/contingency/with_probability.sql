-- Margins with p, a term's probability as a collocate once each f2 is raised to alpha. Where the
-- ids are tagged, the sum is still over words: if `is_other`, those of the collocates' layer.
CREATE OR REPLACE MACRO _internal.with_probability(margins, alpha, is_tagged := false, is_other := false) AS TABLE
WITH collocate_sums AS (
    SELECT f2 FROM query_table(margins) WHERE NOT is_tagged
    UNION ALL
    SELECT sum(f2)::DOUBLE FROM query_table(margins) WHERE is_tagged GROUP BY _internal.shown_term(term_id, is_other)
)
SELECT m.*, t.raised, pow(m.f2, alpha) / t.raised AS p
FROM query_table(margins) AS m, (
    SELECT fsum(pow(f2, alpha)) AS raised FROM collocate_sums WHERE f2 > 0
) AS t;
