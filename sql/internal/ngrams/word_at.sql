-- The word at place `nth` of the sequence that begins at ids[place], or 0 for its open slot.
CREATE OR REPLACE MACRO _internal.word_at(ids, place, nth, slot, longest) AS
CASE WHEN nth > longest THEN NULL WHEN nth = slot THEN 0 ELSE ids[place + nth - 1] END;
