-- f2, as a convention takes it from a word's frequency and its column's sum. Its total is n.
CREATE OR REPLACE MACRO _internal.collocate_marginal(convention, freq, column_sum) AS
CASE WHEN convention = 'matrix' THEN column_sum ELSE freq END;
