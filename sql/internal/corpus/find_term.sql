-- The term that a query's word stands for in a layer: one row, or none if it was never seen.
CREATE OR REPLACE MACRO _internal.find_term(written, layer := 'word') AS TABLE
WITH its_spellings AS (
    SELECT unnest(_internal.spellings_of(written, b.base, b.lang)) AS term FROM _internal.base_layer(layer) AS b
)
SELECT t.term_id, t.term
FROM main.terms AS t SEMI JOIN its_spellings USING (term)
ORDER BY t.term = nfc_normalize(written) DESC
LIMIT 1;
