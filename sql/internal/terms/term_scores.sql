-- The rows of `term_counts`, each with its score. docs/terms.md gives the reason for each part.
CREATE OR REPLACE MACRO _internal.term_scores(counts, described) AS TABLE
WITH content_words AS (
    SELECT
        p.term, count(*) AS size, min(w.capital_share) AS capital_share,
        avg(ln(w.own_rate / (w.general_rate + 0.3))) AS keyness,  -- an unknown word needs a rate too
        bool_or(regexp_matches(word, '\pN|^[a-z][a-z]$')) AS has_symbol,
        bool_or(w.is_seldom_noun) AS has_seldom_noun
    FROM (SELECT term, unnest(words) AS word FROM query_table(counts)) AS p
    JOIN query_table(described) AS w USING (word)
    WHERE w.is_content
    GROUP BY p.term
)
SELECT
    term, freq, docs,
    round(
        keyness
        + CASE WHEN size > 1 THEN 1.75 * ln(freq - nested) ELSE 0 END
        + ln(1 + noun_phrases)
        + 4 * capital_share
        - 1.25 * greatest(size - 2, 0)
        - CASE WHEN 'L' IN shape THEN 3 ELSE 0 END
        - CASE WHEN shape[1] IN ('A', 'P') THEN 1.5 ELSE 0 END
        - CASE WHEN has_seldom_noun AND 'W' IN shape THEN 3 ELSE 0 END
        - CASE WHEN has_symbol THEN 4 ELSE 0 END,
        6
    ) AS score,
    places
FROM query_table(counts) JOIN content_words USING (term);
