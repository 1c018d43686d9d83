-- One row a term, with f1, f2 and n as a convention takes them from the margins.
CREATE OR REPLACE MACRO conventional_margins(margins, convention := 'matrix') AS TABLE
SELECT
    *,
    CASE
        WHEN convention = 'matrix' THEN row_sum
        WHEN convention = 'tokens' THEN freq
        ELSE error('There is no convention named ' || convention)
    END AS f1,
    CASE WHEN convention = 'matrix' THEN column_sum ELSE freq END AS f2,
    (
        SELECT sum(CASE WHEN convention = 'matrix' THEN column_sum ELSE freq END)::BIGINT
        FROM query_table(margins)
    ) AS n
FROM query_table(margins);
