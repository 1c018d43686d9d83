-- One row a pair of each stored count.
CREATE OR REPLACE VIEW cooccurrences AS
SELECT c.counts, w.term AS word, k.term AS collocate, c.f12
FROM _internal.stored_table() AS c
JOIN terms AS w ON w.term_id = c.word_id
JOIN terms AS k ON k.term_id = c.collocate_id;
