-- A word as the `word` and `lemma` layers spell it. Loading and queries both go through here.
CREATE OR REPLACE MACRO normalise(written, lang := NULL) AS
CASE
    WHEN strlen(written) = length(written) AND coalesce(lang, '') NOT IN ('tr', 'az')
        THEN lower(written)  -- ASCII needs no more
    ELSE lower_case(plain_spelling(written), lang)
END;
