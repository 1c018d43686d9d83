-- The offsets from a word at which its collocates stand: negative on the left.
CREATE OR REPLACE MACRO window_offsets(left_span, right_span, min_distance) AS
CASE
    WHEN least(left_span, right_span) < 0 OR greatest(left_span, right_span) > 100
        THEN error('A side of a window is from 0 to 100')
    WHEN min_distance < 1 THEN error('min_distance is at least 1')
    ELSE range(-left_span, 1 - min_distance) || range(min_distance, right_span + 1)
END;
