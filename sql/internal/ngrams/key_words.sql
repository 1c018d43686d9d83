-- The word at place `nth` of each sequence that starts in a block, if a key takes it. See `ngram_starts`.
CREATE OR REPLACE MACRO _internal.key_words(ids, size, nth, slot, shortest) AS
CASE WHEN nth <= shortest AND nth <> slot THEN ids[nth : size + nth - 1] ELSE [] END;
