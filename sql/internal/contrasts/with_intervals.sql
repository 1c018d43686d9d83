-- Rows with a difference and its error get an interval that reaches `reach` errors to each side.
CREATE OR REPLACE MACRO _internal.with_intervals(differences) AS TABLE
SELECT *, difference - reach * error AS low, difference + reach * error AS high FROM query_table(differences);
