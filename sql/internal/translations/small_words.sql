-- The ids of a language's articles, prepositions and the like. They are its stop list, if it has one.
-- Else they are the common words that lean on a neighbour: a preposition hardly ever ends a phrase,
-- and a postposition hardly ever starts one. `stream` starts at each phrase, and `vocabulary` has its terms.
CREATE OR REPLACE MACRO _internal.small_words(stream, vocabulary, code) AS TABLE
WITH small_listed AS (
    SELECT word FROM _internal.function_words() WHERE lang = regexp_extract(lower(code), '^[a-z]+')
),
small_blocks AS (FROM query_table(stream) ORDER BY hash(block_id) LIMIT 5000),
small_tokens AS (
    SELECT unnest(ids) AS term_id, generate_subscripts(ids, 1) AS place, starts, len(ids) AS size
    FROM small_blocks
),
small_habits AS (
    SELECT
        term_id, count(*) AS freq, count(*) / (SELECT sum(len(ids)) FROM small_blocks) AS share,
        avg(list_contains(starts, place)::INTEGER) AS opens,
        avg((place = size OR list_contains(starts, place + 1))::INTEGER) AS closes
    FROM small_tokens
    GROUP BY term_id
)
SELECT term_id FROM query_table(vocabulary) WHERE lower(term) IN (FROM small_listed)
UNION ALL
SELECT term_id FROM small_habits
WHERE NOT EXISTS (FROM small_listed) AND freq >= 20 AND share >= 0.003
    AND (closes < 0.02 OR opens < 0.01);
