-- The ways in which a layer may spell a query's word, the closest first.
CREATE OR REPLACE MACRO spellings_of(written, layer, lang) AS
CASE
    WHEN layer = 'form' THEN [nfc_normalize(written), plain_spelling(written)]
    ELSE [normalise(written, lang)]
END;
