-- Each word of the `shortlist` that starts with the same four letters as a word of its query's hits,
-- accents aside. That word is its `twin`.
CREATE OR REPLACE MACRO _internal.same_spellings(holders, shortlist, own_vocabulary, vocabulary) AS TABLE
SELECT group_id, offered.term_id, min(hit.term_id) AS twin
FROM (SELECT DISTINCT group_id, unnest(own) AS term_id FROM query_table(holders)) AS hit
JOIN query_table(shortlist) AS offered USING (group_id)
JOIN query_table(own_vocabulary) AS own ON own.term_id = hit.term_id
JOIN query_table(vocabulary) AS other ON other.term_id = offered.term_id
WHERE strip_accents(lower(other.term))[:4] = strip_accents(lower(own.term))[:4]
GROUP BY ALL;
