-- How strongly some hits draw the words around them, which are rows of `distance, term_id,
-- in_sentence`. `distance` is one of the two places on each side, or 0 for all places up to `reach`.
-- There, one is added to the count and to what is expected, as a word seen once tells little. In a
-- single place, a word must beat chance at the 1% level.
CREATE OR REPLACE MACRO _internal.context_scores(context_tokens, freqs, hits, reach) AS TABLE
WITH near AS (FROM query_table(context_tokens) WHERE abs(distance) <= reach),
counted AS (
    SELECT 0 AS distance, term_id, count(*) AS f12, (SELECT count(*) FROM near) AS f1 FROM near GROUP BY term_id
    UNION ALL
    SELECT distance, term_id, count(*), hits FROM near
    WHERE abs(distance) <= 2 AND in_sentence
    GROUP BY distance, term_id HAVING count(*) >= 3
)
SELECT
    distance, term_id, f12,
    CASE WHEN distance = 0 THEN _internal.log2_ratio(f12 + 1, _internal.expected(f1, freq, n) + 1)
    ELSE pmi(f12, f1, freq, n) END AS score
FROM counted JOIN query_table(freqs) USING (term_id), (SELECT sum(freq)::BIGINT AS n FROM query_table(freqs))
WHERE distance = 0 OR ll(f12, f1, freq, n) >= 6.63;
