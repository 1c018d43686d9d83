-- The n-grams that neither begin nor end with one of a list of words.
CREATE OR REPLACE MACRO _internal.unstopped_ngrams(counted, stopped) AS TABLE
SELECT * EXCLUDE (is_stopped) FROM _internal.with_stopped_edges(counted, stopped) WHERE NOT is_stopped;
