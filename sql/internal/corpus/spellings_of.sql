-- The ways in which a layer may spell a query's word, the closest first.
CREATE OR REPLACE MACRO _internal.spellings_of(written, layer, lang) AS
CASE
    WHEN layer = 'form' THEN [nfc_normalize(written), _internal.plain_spelling(written)]
    ELSE [_internal.normalise(written, lang)]
END;
