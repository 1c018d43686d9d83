-- One row a term in a document, with its part of f1 and f2.
CREATE OR REPLACE MACRO _internal.document_marginals(margins, convention, slots) AS TABLE
SELECT
    document_id, term_id, freq,
    _internal.word_marginal(convention, freq, row_sum, slots) AS f1,
    _internal.collocate_marginal(convention, freq, column_sum) AS f2
FROM query_table(margins);
