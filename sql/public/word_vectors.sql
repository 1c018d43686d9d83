-- One row a word that has a stored vector.
CREATE OR REPLACE VIEW word_vectors AS
SELECT
    t.term AS word, v.vector,
    EXISTS (FROM main.settings WHERE name = 'vectors_stale') AS stale
FROM main.sized_vectors AS v JOIN main.terms AS t USING (term_id);
