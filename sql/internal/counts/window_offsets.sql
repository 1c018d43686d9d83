-- The offsets from a word at which its collocates stand: negative on the left.
CREATE OR REPLACE MACRO _internal.window_offsets(left_span, right_span, min_distance) AS
range(-left_span, 1 - min_distance) || range(min_distance, right_span + 1);
