-- One row a term, with f1, f2 and n as a convention takes them from the margins.
CREATE OR REPLACE MACRO _internal.conventional_margins(margins, convention := 'matrix', slots := 1) AS TABLE
SELECT
    *,
    _internal.word_marginal(convention, freq, row_sum, slots) AS f1,
    _internal.collocate_marginal(convention, freq, column_sum) AS f2,
    (
        SELECT sum(_internal.collocate_marginal(convention, freq, column_sum))::BIGINT FROM query_table(margins)
    ) AS n
FROM query_table(margins);
