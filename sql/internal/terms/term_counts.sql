-- One row for each term of `term_variants`, with its counts and what `term_words` says of its content
-- words. `places` are the uses of the listed spelling. A phrase that occurs once, and holds a word
-- that is not typical of the field, is taken for chance and has no row.
CREATE OR REPLACE MACRO _internal.term_counts(uses, described) AS TABLE
WITH tallies AS (
    SELECT
        term, count(*) AS freq, count(DISTINCT document_id) AS docs,
        count(*) FILTER (is_noun_phrase) AS noun_phrases, avg(in_prose) AS in_prose,
        list({'opening': opening, 'closing': closing}) FILTER (spelling = term) AS places,
        any_value(words) FILTER (spelling = term) AS words,
        min_by(shape, opening) FILTER (spelling = term) AS shape
    FROM query_table(uses)
    GROUP BY term
),
content_words AS (
    SELECT
        p.term, count(*) AS size, min(w.freq) AS rarest_freq,
        avg(w.keyness) AS keyness, min(w.keyness) AS least_keyness,
        avg(w.family_keyness) AS family_keyness,
        min(w.name_share) AS name_share, max(w.name_share) - min(w.name_share) AS part_name_share,
        bool_or(regexp_matches(word, '\pN|^[a-z][a-z]$')) AS has_symbol, bool_or(w.is_vague) AS has_vague_word,
        bool_or(w.is_seldom_noun) AS has_seldom_noun, bool_or(w.seems_a_verb) AS has_verb
    FROM (SELECT term, unnest(string_split(words, chr(31))) AS word FROM tallies) AS p
    JOIN query_table(described) AS w USING (word)
    WHERE w.is_content
    GROUP BY p.term
)
FROM tallies JOIN content_words USING (term)
WHERE freq > 1 OR size = 1 OR name_share > 0.5
    OR least_keyness > CASE WHEN 'L' IN shape THEN 4 WHEN shape[1] IN ('A', 'P') THEN 2 ELSE 0 END;
