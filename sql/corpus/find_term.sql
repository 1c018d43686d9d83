-- The term that a query's word stands for in a layer: one row, or none if it was never seen.
CREATE OR REPLACE MACRO find_term(written, layer := 'word') AS TABLE
WITH spellings AS (
    SELECT unnest(CASE
        WHEN layer = 'form' THEN [nfc_normalize(written), plain_spelling(written)]
        ELSE [normalise(written, c.lang)]
    END) AS spelling
    FROM corpus_language() AS c
)
SELECT t.term_id, t.term
FROM terms AS t
WHERE t.term IN (SELECT spelling FROM spellings)
ORDER BY t.term = nfc_normalize(written) DESC
LIMIT 1;
