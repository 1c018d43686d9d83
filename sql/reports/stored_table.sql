-- One row a pair of each stored count, by term id, in both orders where the window is symmetric.
CREATE OR REPLACE MACRO stored_table() AS TABLE
WITH stored_halves AS (FROM stored_pairs JOIN stored_counts USING (counts))
SELECT counts, word_id, collocate_id, f12, in_window FROM mirrored('stored_halves', is_symmetric);
