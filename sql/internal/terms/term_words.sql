-- One row for each distinct word of `term_tokens`. `general` has `word, per_million`. A word
-- `is_content` if a term may begin or end with it. A language with no stop list takes the hundred
-- commonest general words for one. A compound that `general` lacks is taken to be a hundredth as
-- common as its rarest part.
CREATE OR REPLACE MACRO _internal.term_words(written, general, language, stopped) AS TABLE
WITH own_rates AS (
    SELECT
        word, 1e6 * count(*) / sum(count(*)) OVER () AS own_rate,
        coalesce(avg(has_capital::INTEGER), 0) AS capital_share
    FROM query_table(written)
    GROUP BY word
),
general_rates AS (SELECT g.word, sum(g.per_million) AS rate FROM query_table(general) AS g GROUP BY g.word),
compound_rates AS (
    SELECT p.word, min(coalesce(g.rate, 0)) / 100 AS rate
    FROM (SELECT word, unnest(string_split(word, '-')) AS part FROM own_rates WHERE '-' IN word) AS p
    LEFT JOIN general_rates AS g ON g.word = p.part
    GROUP BY p.word
),
stop_list AS (SELECT f.word FROM _internal.function_words() AS f WHERE f.lang = language),
left_out AS (
    FROM stop_list
    UNION ALL
    (SELECT word FROM general_rates WHERE NOT EXISTS (FROM stop_list) ORDER BY rate DESC, word LIMIT 100)
    UNION ALL
    SELECT _internal.normalise(l.entry, language) FROM (SELECT unnest(stopped) AS entry) AS l WHERE l.entry IS NOT NULL
)
SELECT
    word, own_rate, capital_share, coalesce(g.rate, c.rate, 0) AS general_rate,
    word NOT IN (FROM left_out) AND word NOT IN ('http', 'https', 'www')
        AND regexp_full_match(word, '\pL[\pL\pM\pN''&\x{200c}\x{200d}-]*[\pL\pM\pN]|\p{Han}')
        AND NOT regexp_matches(word, r.never) AS is_content,
    list_contains(r.links, word) AS is_link,
    list_contains(r.articles, word) AS is_article,
    list_contains(r.determiners, word) AS is_determiner,
    regexp_matches(word, r.participles) AS may_be_participle,
    regexp_matches(word, r.not_nouns) AS is_seldom_noun
FROM own_rates
LEFT JOIN general_rates AS g USING (word)
LEFT JOIN compound_rates AS c USING (word)
CROSS JOIN _internal.term_rules(language) AS r;
