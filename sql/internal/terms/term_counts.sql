-- One row a term. Spellings that have the same lemmas are one term, under the commonest.
-- `nested` is the most of its uses that any one longer term holds. If that is all of them, it is a
-- fragment and has no row. `places` are the uses of the listed spelling.
CREATE OR REPLACE MACRO _internal.term_counts(uses) AS TABLE
WITH readings AS (
    SELECT spelling, lemmas, count(*) AS freq, min(opening) AS opening FROM query_table(uses) GROUP BY spelling, lemmas
),
spellings AS (  -- a tagger may give one spelling different lemmas
    SELECT spelling, min_by(lemmas, (-freq, opening)) AS lemmas, sum(freq) AS freq, min(opening) AS opening
    FROM readings
    GROUP BY spelling
),
variants AS (
    SELECT spelling, first(spelling) OVER (PARTITION BY lemmas ORDER BY freq DESC, opening) AS term FROM spellings
),
named_uses AS (SELECT u.* EXCLUDE (lemmas), v.term FROM query_table(uses) AS u JOIN variants AS v USING (spelling)),
nestings AS (
    SELECT s.term, count(DISTINCT s.opening) AS nested
    FROM named_uses AS s
    JOIN (SELECT term, opening, closing, unnest(range(opening, closing + 1)) AS address FROM named_uses) AS l
        ON l.address = s.opening AND l.closing >= s.closing AND l.term <> s.term
    GROUP BY s.term, l.term
),
tallies AS (
    SELECT
        term, count(*) AS freq, count(DISTINCT document_id) AS docs,
        count(*) FILTER (is_noun_phrase) AS noun_phrases,
        list({'opening': opening, 'closing': closing}) FILTER (spelling = term) AS places,
        min_by(words, opening) FILTER (spelling = term) AS words,
        min_by(shape, opening) FILTER (spelling = term) AS shape
    FROM named_uses
    GROUP BY term
)
SELECT t.*, coalesce(n.nested, 0) AS nested
FROM tallies AS t
LEFT JOIN (SELECT term, max(nested) AS nested FROM nestings GROUP BY term) AS n USING (term)
WHERE coalesce(n.nested, 0) < t.freq;
