-- Counted n-grams with their text, in which a slot is *, their length, and their rate in `tokens`.
CREATE OR REPLACE MACRO _internal.named_ngrams(counted, tokens) AS TABLE
WITH ngram_words AS (
    SELECT ids, unnest(ids) AS term_id, unnest(range(len(ids))) AS place FROM query_table(counted)
),
ngram_texts AS (
    SELECT w.ids, string_agg(coalesce(t.term, '*'), ' ' ORDER BY w.place) AS ngram
    FROM ngram_words AS w LEFT JOIN main.terms AS t USING (term_id)
    GROUP BY w.ids
)
SELECT t.ngram, len(c.ids) AS length, 1e6 * c.freq / tokens AS per_million, c.*
FROM query_table(counted) AS c JOIN ngram_texts AS t USING (ids);
