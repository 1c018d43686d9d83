-- One row for each word of `frequencies` that starts as a layer would spell `written`.
CREATE OR REPLACE MACRO _internal.completions(written, layer, frequencies) AS TABLE
SELECT t.term AS word, f.freq
FROM main.terms AS t JOIN query_table(frequencies) AS f USING (term_id)
WHERE f.freq > 0 AND starts_with(
    t.term, (SELECT _internal.spellings_of(written, layer, c.lang, c.rules)[-1] FROM _internal.corpus_language() AS c)
);
