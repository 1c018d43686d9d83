-- The rows of `term_uses`, each with its `term`: the commonest of the spellings that have its lemmas.
CREATE OR REPLACE MACRO _internal.term_variants(uses) AS TABLE
WITH readings AS (SELECT spelling, lemmas, count(*) AS freq FROM query_table(uses) GROUP BY spelling, lemmas),
spellings AS (  -- a tagger may give one spelling different lemmas
    SELECT spelling, min_by(lemmas, (-freq, lemmas)) AS lemmas, sum(freq) AS freq FROM readings GROUP BY spelling
),
variants AS (
    SELECT spelling, first(spelling) OVER (PARTITION BY lemmas ORDER BY freq DESC, length(spelling), spelling) AS term
    FROM spellings
)
SELECT u.* EXCLUDE (lemmas), v.term FROM query_table(uses) AS u JOIN variants AS v USING (spelling);
