-- The n-grams that neither begin nor end with one of a list of words.
CREATE OR REPLACE MACRO _internal.unstopped_ngrams(counted, stopped) AS TABLE
WITH stopped_terms AS (FROM _internal.listed_terms(stopped))
FROM query_table(counted) WHERE ids[1] NOT IN (FROM stopped_terms) AND ids[-1] NOT IN (FROM stopped_terms);
