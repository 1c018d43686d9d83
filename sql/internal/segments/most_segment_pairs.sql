-- The most pairs that one query takes from its segments. A segment has the square of its words.
CREATE OR REPLACE MACRO _internal.most_segment_pairs() AS 200000000;
