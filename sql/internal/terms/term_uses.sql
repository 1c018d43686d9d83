-- One row for each run of up to five words, in one phrase, that has the shape of a term. It
-- `is_noun_phrase` if a determiner comes before it, and no word that could prolong it after it.
-- `in_prose` goes from 0 to 1 with the everyday words around it: tables and foreign passages have few.
CREATE OR REPLACE MACRO _internal.term_uses(kinds, language) AS TABLE
WITH linked_words AS (
    SELECT *, CASE WHEN is_cut THEN '.' ELSE kind END AS going_on, joiner || word AS piece FROM query_table(kinds)
),
word_runs AS (
    SELECT
        document_id, opening, kind,
        coalesce(lag(is_determiner) OVER text AND NOT is_cut, false) AS follows_determiner,
        least(1, sum(is_everyday::INTEGER) OVER (text ROWS BETWEEN 10 PRECEDING AND 10 FOLLOWING) / 4) AS in_prose,
        concat(
            kind, lead(going_on) OVER text, lead(going_on, 2) OVER text, lead(going_on, 3) OVER text,
            lead(going_on, 4) OVER text, lead(going_on, 5) OVER text, '.'
        ) AS shape,
        [word, lead(piece) OVER text, lead(piece, 2) OVER text, lead(piece, 3) OVER text, lead(piece, 4) OVER text] AS pieces,
        [lemma, lead(lemma) OVER text, lead(lemma, 2) OVER text, lead(lemma, 3) OVER text, lead(lemma, 4) OVER text] AS lemmas,
        [closing, lead(closing) OVER text, lead(closing, 2) OVER text, lead(closing, 3) OVER text, lead(closing, 4) OVER text] AS closings
    FROM linked_words
    WINDOW text AS (PARTITION BY document_id ORDER BY opening)
),
fitting_shapes AS (
    SELECT s.shape, size
    FROM (SELECT DISTINCT shape, unnest([1, 2, 3, 4, 5]) AS size FROM word_runs) AS s
    WHERE regexp_full_match(s.shape[: size], _internal.term_shapes(language))
)
SELECT
    document_id, opening, closings[size] AS closing, shape[: size] AS shape, in_prose,
    follows_determiner AND word_runs.shape[size + 1] IN ('.', 'L', 'D') AS is_noun_phrase,
    array_to_string(pieces[: size], '') AS spelling,
    array_to_string(lemmas[: size], ' ') AS lemmas,
    list_transform(pieces[: size], lambda piece: ltrim(piece)) AS words
FROM word_runs JOIN fitting_shapes USING (shape);
