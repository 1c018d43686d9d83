-- One side of a window: as named, 0 if only the other side is named, else the default. It is -1 for
-- a value that no side can have, which `bad_arguments` refuses.
CREATE OR REPLACE MACRO _internal.window_side(side, other_side, by_default) AS
CASE
    WHEN _internal.is_whole(side, 0, 100) THEN TRY_CAST(side AS INTEGER)
    WHEN side IS NOT NULL THEN -1
    WHEN other_side IS NOT NULL THEN 0
    ELSE by_default
END;
