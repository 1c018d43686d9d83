-- One row a word of each stored count, with its marginals as the word (f1) and as the collocate (f2).
CREATE OR REPLACE VIEW marginals AS
SELECT m.counts, t.term AS word, m.freq, m.f1, m.f2, m.n
FROM stored_margins AS m JOIN terms AS t USING (term_id);
