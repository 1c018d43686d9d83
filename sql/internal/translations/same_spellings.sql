-- For each query of one word, the `twins`: the words of its candidates that start with the same four
-- letters as a hit, accents aside.
CREATE OR REPLACE MACRO _internal.same_spellings(holders, candidates, own_vocabulary, vocabulary) AS TABLE
SELECT group_id, list(offered.term_id) AS twins
FROM (SELECT DISTINCT group_id, own[1] AS term_id FROM query_table(holders) WHERE query_length = 1) AS hit
JOIN (SELECT DISTINCT group_id, unnest(ids) AS term_id FROM query_table(candidates)) AS offered USING (group_id)
JOIN query_table(own_vocabulary) AS own ON own.term_id = hit.term_id
JOIN query_table(vocabulary) AS other ON other.term_id = offered.term_id
WHERE strip_accents(lower(other.term))[:4] = strip_accents(lower(own.term))[:4]
GROUP BY group_id;
