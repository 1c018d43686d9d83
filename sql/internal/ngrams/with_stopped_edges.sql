-- N-grams with `is_stopped`: whether one of a list of words begins or ends them.
CREATE OR REPLACE MACRO _internal.with_stopped_edges(counted, stopped) AS TABLE
WITH stopped_terms AS (FROM _internal.listed_terms(stopped))
SELECT *, ids[1] IN (FROM stopped_terms) OR ids[-1] IN (FROM stopped_terms) AS is_stopped FROM query_table(counted);
