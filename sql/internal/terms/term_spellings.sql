-- The rows of `term_scores`, each with its usual `spelling`: the commonest at its places, with its
-- capitals. `written` is `term_tokens`. Where any word might have a capital, a word is spelt as it is
-- elsewhere. One that stands nowhere else keeps a capital only as an acronym, or in German.
CREATE OR REPLACE MACRO _internal.term_spellings(scored, written, language) AS TABLE
WITH telling_forms AS (
    SELECT word, min_by(form, (-freq, form <> word, form)) AS form
    FROM (SELECT word, form, count(*) AS freq FROM query_table(written) WHERE has_capital IS NOT NULL GROUP BY word, form)
    GROUP BY word
),
usual_forms AS (
    SELECT
        w.opening, w.joiner,
        CASE
            WHEN w.has_capital IS NOT NULL THEN w.form
            WHEN t.form IS NOT NULL THEN t.form
            WHEN language = 'de' OR regexp_matches(w.form, '.\p{Lu}') THEN w.form
            ELSE w.word
        END AS form
    FROM query_table(written) AS w LEFT JOIN telling_forms AS t ON t.word = w.word
),
term_addresses AS (
    SELECT term, place.opening AS start, unnest(range(place.opening, place.closing + 1)) AS address
    FROM (SELECT term, unnest(places) AS place FROM query_table(scored))
),
spelt_uses AS (
    SELECT a.term, ltrim(string_agg(f.joiner || f.form, '' ORDER BY a.address)) AS spelling
    FROM term_addresses AS a JOIN usual_forms AS f ON f.opening = a.address
    GROUP BY a.term, a.start
),
usual_spellings AS (  -- of two that are as common, the one with its small letters first
    SELECT term, max_by(spelling, (freq, spelling)) AS spelling
    FROM (SELECT term, spelling, count(*) AS freq FROM spelt_uses GROUP BY term, spelling)
    GROUP BY term
)
SELECT s.*, u.spelling FROM query_table(scored) AS s JOIN usual_spellings AS u ON u.term = s.term;
