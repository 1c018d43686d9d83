-- The term that a query's word stands for in a layer: one row, or none if it was never seen.
CREATE OR REPLACE MACRO find_term(written, layer := 'word') AS TABLE
SELECT t.term_id, t.term
FROM terms AS t
WHERE t.term IN (SELECT unnest(spellings_of(written, layer, c.lang)) FROM corpus_language() AS c)
ORDER BY t.term = nfc_normalize(written) DESC
LIMIT 1;
