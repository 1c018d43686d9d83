-- One row for each distinct word of `term_tokens`. `general` has `word, per_million`. A word
-- `is_content` if a term may begin or end with it. A language with no stop list takes the hundred
-- commonest general words for one. A compound that `general` lacks is taken to be a hundredth as
-- common as its rarest part. A family is the words that share their first five letters.
CREATE OR REPLACE MACRO _internal.term_words(written, general, language, stopped) AS TABLE
WITH own_rates AS (
    SELECT
        word, count(*) AS freq, 1e6 * count(*) / (SELECT count(*) FROM query_table(written)) AS own_rate,
        avg(has_capital::INTEGER) AS capital_share
    FROM query_table(written)
    GROUP BY word
),
verbs AS (
    SELECT w.word
    FROM query_table(written) AS w
    JOIN query_table(written) AS p ON p.closing = w.opening - 1
    JOIN (
        SELECT
            word, regexp_full_match(word, _internal.term_rules(language).before_verbs)::INTEGER
                - regexp_full_match(word, _internal.term_rules(language).determiners)::INTEGER AS vote
        FROM own_rates
    ) AS v ON v.word = p.word
    WHERE NOT w.is_cut AND v.vote <> 0
    GROUP BY w.word
    HAVING sum(v.vote) > 0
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
    SELECT _internal.normalise(l.entry, language, c.rules)
    FROM (SELECT unnest(stopped) AS entry) AS l, _internal.corpus_language() AS c
    WHERE l.entry IS NOT NULL
),
rated_words AS (
    SELECT o.*, coalesce(g.rate, c.rate, 0) AS general_rate
    FROM own_rates AS o LEFT JOIN general_rates AS g USING (word) LEFT JOIN compound_rates AS c USING (word)
)
SELECT
    word, freq, coalesce(singular, word) AS singular, general_rate,
    _internal.term_keyness(own_rate, general_rate) AS keyness,
    _internal.term_keyness(sum(own_rate) OVER family, sum(general_rate) OVER family) AS family_keyness,
    -- German gives every noun a capital.
    CASE WHEN language = 'de' THEN 0 ELSE coalesce(capital_share, 0) END AS name_share,
    CASE
        WHEN language = 'de' THEN coalesce(capital_share, 1) < 0.5
        ELSE regexp_full_match(word, _internal.term_rules(language).not_nouns)
    END AS is_seldom_noun,
    regexp_full_match(word, _internal.term_rules(language).vague) AS is_vague,
    word IN (FROM verbs) AS seems_a_verb,
    word NOT IN (FROM left_out) AND word NOT IN ('http', 'https', 'www')
        AND regexp_full_match(word, '\pL[\pL\pM\pN''&·"\x{5f3}\x{5f4}\x{200c}\x{200d}-]*[\pL\pM\pN]|\p{Han}')
        AND NOT regexp_full_match(word, _internal.term_rules(language).never) AS is_content,
    regexp_full_match(word, _internal.term_rules(language).links) AS is_link,
    regexp_full_match(word, _internal.term_rules(language).articles) AS is_article,
    regexp_full_match(word, _internal.term_rules(language).determiners) AS is_determiner,
    regexp_full_match(word, _internal.term_rules(language).participles) AS may_be_participle
FROM rated_words LEFT JOIN _internal.term_singulars('own_rates', language) USING (word)
WINDOW family AS (PARTITION BY left(word, 5));
