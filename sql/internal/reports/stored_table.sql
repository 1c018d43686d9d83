-- One row a pair of each stored count, by term id, in both orders where the window is symmetric.
CREATE OR REPLACE MACRO _internal.stored_table() AS TABLE
WITH stored_halves AS (FROM _stored_pairs JOIN _stored_counts USING (counts))
SELECT counts, word_id, collocate_id, f12, in_window FROM _internal.mirrored('stored_halves', is_symmetric);
