-- Adds `translation`, the text of `ids`. No space follows an elision such as l', or parts two words of
-- a script that has none.
CREATE OR REPLACE MACRO _internal.spelt_translations(chosen, vocabulary) AS TABLE
WITH spelt_words AS (
    SELECT group_id, place, unnest(ids) AS term_id, generate_subscripts(ids, 1) AS nth FROM query_table(chosen)
),
spelt_lists AS (
    SELECT group_id, place, list(term ORDER BY nth) AS parts
    FROM spelt_words JOIN query_table(vocabulary) USING (term_id)
    GROUP BY ALL
)
SELECT * EXCLUDE (parts), list_reduce(parts, lambda written, word: written || CASE
    WHEN regexp_matches(written[-1] || word[1], '^(''\pL|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{2})') THEN ''
    ELSE ' '
END || word) AS translation
FROM query_table(chosen) JOIN spelt_lists USING (group_id, place);
