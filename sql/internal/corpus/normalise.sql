-- A word as the `word` and `lemma` layers spell it. Loading and queries both go through here.
CREATE OR REPLACE MACRO _internal.normalise(written, lang := NULL, rules := NULL) AS
CASE
    WHEN strlen(written) = length(written) AND coalesce(lang, '') NOT IN ('tr', 'az')
        AND NOT contains(written, '`')
        THEN lower(written)  -- ASCII needs no more
    ELSE _internal.lower_case(_internal.plain_spelling(written, rules), lang)
END;
