-- One row a word that has a stored vector.
CREATE OR REPLACE VIEW word_vectors AS
SELECT
    t.term AS word, v.vector,
    EXISTS (FROM settings WHERE name = 'vectors_stale') AS stale
FROM sized_vectors AS v JOIN terms AS t USING (term_id);
