-- The ways in which a layer that is not merged may spell a query's word, the closest first.
CREATE OR REPLACE MACRO _internal.spellings_of(written, layer, lang, rules) AS
CASE
    WHEN layer IN ('word', 'lemma') THEN [_internal.normalise(written, lang, rules)]
    ELSE [nfc_normalize(written), _internal.plain_spelling(written, rules)]
END;
