-- Lower case as a language writes it: Greek final sigma, Turkish dotless i, French oe.
CREATE OR REPLACE MACRO _internal.lower_case(written, lang) AS
CASE
    WHEN lang = 'fr' THEN replace(lower(written), 'œ', 'oe')
    WHEN lang IN ('tr', 'az') THEN lower(replace(written, 'I', 'ı'))
    WHEN contains(written, 'Σ')
        -- Latin, Greek and Cyrillic letters and their marks. \pL would add 2 ms to each query.
        THEN lower(regexp_replace(
            written, '([A-Za-zÀ-ԯḀ-ῼ])Σ($|[^A-Za-zÀ-ԯḀ-ῼ])', '\1ς\2', 'g'
        ))
    ELSE lower(written)
END;
