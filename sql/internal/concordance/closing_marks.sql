-- The part of the text after a sentence's last word that is in its paragraph, and does not open the
-- next sentence.
CREATE OR REPLACE MACRO _internal.closing_marks(written, closes_document) AS
CASE
    WHEN closes_document OR regexp_matches(written, '\n\s*\n') THEN regexp_replace(written, '(?s)\n\s*\n.*', '')
    ELSE left(written, length(written) - length(_internal.opening_marks(written, false)))
END;
