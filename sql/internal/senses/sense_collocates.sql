-- The `most` words that name each sense, by logDice. `near` has the words beside some hits, as `hit,
-- sense, document_id, term_id`; those hits are a `part` of all. A word names only the sense in which
-- it is commonest, and a document counts for it at most twice as often as the mean document has hits.
-- Words that beat chance twofold come first. Those below chance are listed only if all are.
CREATE OR REPLACE MACRO _internal.sense_collocates(near, general, freqs, part, language, most) AS TABLE
WITH sizes AS (
    SELECT sense, count(DISTINCT hit) AS hits, count(DISTINCT document_id) AS docs, count(*) AS places
    FROM query_table(near) GROUP BY sense
),
by_document AS (
    SELECT sense, term_id, document_id, count(DISTINCT hit) AS freq
    FROM query_table(near) SEMI JOIN query_table(general) USING (term_id)
    GROUP BY ALL
),
counted AS (
    SELECT sense, term_id, hits, places, sum(least(freq, ceil(2 * hits / docs))) AS f12
    FROM by_document JOIN sizes USING (sense)
    GROUP BY ALL
),
own AS (
    FROM counted WHERE f12 >= 2
    QUALIFY row_number() OVER (PARTITION BY term_id ORDER BY f12 / hits DESC, sense) = 1
),
scored AS (
    SELECT
        sense, term_id, t.term, log_dice(f12, hits, greatest(f12, f.freq * part), n * part) AS score,
        pmi(f12, places, f.freq, n) AS bits
    FROM own JOIN query_table(freqs) AS f USING (term_id) JOIN _terms AS t USING (term_id),
        (SELECT sum(freq)::BIGINT AS n FROM query_table(freqs))
    WHERE regexp_matches(t.term, '\pL')
        -- No stray letter (a sign of Chinese is a word), and no possessive.
        AND NOT regexp_matches(t.term, '^[\p{Latin}\p{Greek}\p{Cyrillic}]\.?$|[''’]s$')
        AND lower(t.term) NOT IN (SELECT word FROM _internal.function_words() WHERE lang = language)
    QUALIFY (bits > 0) = max(bits > 0) OVER (PARTITION BY sense)
)
SELECT sense, term_id, term FROM scored
QUALIFY row_number() OVER (PARTITION BY sense ORDER BY bits < 1, score DESC, term) <= most
ORDER BY sense, bits < 1, score DESC, term;
