-- One side of a window: as named, 0 if only the other side is named, else the default.
CREATE OR REPLACE MACRO window_side(side, other_side, by_default) AS
CASE WHEN side IS NOT NULL THEN side WHEN other_side IS NOT NULL THEN 0 ELSE by_default END;
