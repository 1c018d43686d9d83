-- One row for each word of `frequencies` that starts with a prefix.
CREATE OR REPLACE MACRO _internal.completions(prefix, frequencies) AS TABLE
SELECT t.term AS word, f.freq
FROM main.terms AS t JOIN query_table(frequencies) AS f USING (term_id)
WHERE f.freq > 0 AND starts_with(t.term, prefix);
