-- Margins with p, a term's probability as a collocate once each f2 is raised to alpha.
CREATE OR REPLACE MACRO with_probability(margins, alpha) AS TABLE
SELECT m.*, t.raised, pow(m.f2, alpha) / t.raised AS p
FROM query_table(margins) AS m, (
    SELECT fsum(pow(f2, alpha)) AS raised FROM query_table(margins) WHERE f2 > 0
) AS t;
