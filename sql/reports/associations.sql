-- One row a pair of each stored count, with its scores.
CREATE OR REPLACE VIEW associations AS
WITH stored_cells AS (
    SELECT
        c.counts, w.term AS word, k.term AS collocate, c.word_id, c.collocate_id, c.f12,
        r.f1, s.f2, s.n, expected(r.f1, s.f2, s.n) AS expected,
        r.freq AS word_freq, s.freq AS collocate_freq, s.p
    FROM stored_table() AS c
    JOIN stored_margins AS r ON r.counts = c.counts AND r.term_id = c.word_id
    JOIN stored_margins AS s ON s.counts = c.counts AND s.term_id = c.collocate_id
    JOIN terms AS w ON w.term_id = c.word_id
    JOIN terms AS k ON k.term_id = c.collocate_id
)
FROM scored('stored_cells');
