-- One row a term, with f1, f2 and n as a convention takes them from the margins, and p, its
-- probability as a collocate once f2 is raised to alpha.
CREATE OR REPLACE MACRO conventional_margins(margins, convention := 'matrix', alpha := 0.75) AS TABLE
WITH by_convention AS (
    SELECT
        *,
        CASE
            WHEN convention = 'matrix' THEN row_sum
            WHEN convention = 'tokens' THEN freq
            ELSE error('There is no convention named ' || convention)
        END AS f1,
        CASE WHEN convention = 'matrix' THEN column_sum ELSE freq END AS f2
    FROM query_table(margins)
),
totals AS (
    SELECT sum(f2)::BIGINT AS n, fsum(pow(f2, alpha)) AS raised FROM by_convention WHERE f2 > 0
)
SELECT m.*, coalesce(t.n, 0) AS n, pow(m.f2, alpha) / t.raised AS p
FROM by_convention AS m, totals AS t;
