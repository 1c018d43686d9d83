-- The `slots` of `ngram_splits`. A part of a frame may be open at any place, or at none.
CREATE OR REPLACE MACRO _internal.part_places(longest, open_slots) AS
CASE WHEN open_slots THEN range(0, longest) ELSE [0] END;
