-- The most pairs that one query takes from its units. A unit has the square of its words.
CREATE OR REPLACE MACRO _internal.most_unit_pairs() AS 200000000;
