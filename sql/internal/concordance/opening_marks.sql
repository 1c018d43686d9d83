-- The part of the text before a sentence's first word that belongs to that sentence: all that is in
-- its paragraph, if it opens one; else what touches the word, and opening marks that stand apart.
CREATE OR REPLACE MACRO _internal.opening_marks(written, opens_document) AS
CASE
    WHEN opens_document OR regexp_matches(written, '\n\s*\n') THEN regexp_replace(written, '(?s)^.*\n\s*\n', '')
    WHEN regexp_matches(written, '[\s\pZ]')
        THEN regexp_extract(written, '[\s\pZ]((?:[«‹“„(\[¿¡—–-][\s\pZ]*)*[^\s\pZ]*)$', 1)
    ELSE regexp_extract(written, '[\p{Ps}“‘«¿¡]*$')
END;
