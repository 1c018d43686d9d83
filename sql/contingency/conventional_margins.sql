-- One row a term, with f1, f2 and n as a convention takes them from the margins.
CREATE OR REPLACE MACRO conventional_margins(margins, convention := 'matrix', slots := 1) AS TABLE
SELECT
    *,
    word_marginal(convention, freq, row_sum, slots) AS f1,
    collocate_marginal(convention, freq, column_sum) AS f2,
    (
        SELECT sum(collocate_marginal(convention, freq, column_sum))::BIGINT FROM query_table(margins)
    ) AS n
FROM query_table(margins);
