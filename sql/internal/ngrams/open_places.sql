-- The `slots` of `ngram_starts`: the inner places for frames, and else none.
CREATE OR REPLACE MACRO _internal.open_places(longest, open_slots) AS
CASE WHEN open_slots THEN range(2, longest) ELSE [0] END;
