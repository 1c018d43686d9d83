-- One row for each run of up to five words, in one phrase, that has the shape of a term. It
-- `is_noun_phrase` if a determiner comes before it, and no word that could prolong it after it.
-- `in_prose` goes from 0 to 1 with the everyday words around it: tables and foreign passages have few.
-- `words` has chr(31) between them.
CREATE OR REPLACE MACRO _internal.term_uses(kinds, language) AS TABLE
WITH RECURSIVE first_words AS (
    SELECT
        document_id, opening, closing, kind, word, lemma,
        coalesce(lag(is_determiner) OVER text AND NOT is_cut, false) AS follows_determiner,
        least(1, sum(is_everyday::INTEGER) OVER (text ROWS BETWEEN 10 PRECEDING AND 10 FOLLOWING) / 4) AS in_prose
    FROM query_table(kinds)
    WINDOW text AS (PARTITION BY document_id ORDER BY opening)
    QUALIFY kind IN ('N', 'A', 'P', 'W')
),
next_words AS (FROM query_table(kinds) WHERE kind <> '.' AND NOT is_cut),
word_runs AS (
    SELECT
        document_id, opening, closing, follows_determiner, in_prose,
        kind AS shape, word AS spelling, lemma AS lemmas, word AS words
    FROM first_words
    UNION ALL
    SELECT
        r.document_id, r.opening, n.closing, r.follows_determiner, r.in_prose,
        r.shape || n.kind, r.spelling || n.joiner || n.word, r.lemmas || ' ' || n.lemma, r.words || chr(31) || n.word
    FROM word_runs AS r JOIN next_words AS n ON n.opening = r.closing + 1
    WHERE length(r.shape) < 5
)
SELECT
    r.* EXCLUDE (follows_determiner),
    follows_determiner AND r.closing + 1 NOT IN (SELECT opening FROM next_words WHERE kind NOT IN ('L', 'D')) AS is_noun_phrase
FROM word_runs AS r
WHERE regexp_full_match(shape, _internal.term_shapes(language));
