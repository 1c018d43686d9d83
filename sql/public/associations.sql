-- One row a pair of each stored count, with its scores.
CREATE OR REPLACE VIEW associations AS
WITH stored_numbers AS (
    SELECT
        c.counts, w.term AS word, k.term AS collocate, c.f12,
        coalesce(o.f1, r.f1) AS f1, coalesce(o.f2, s.f2) AS f2, coalesce(o.n, s.n) AS n,
        coalesce(r.freq, o.f1, r.f1) AS word_freq, coalesce(s.freq, o.f2, s.f2) AS collocate_freq,
        coalesce(o.p, s.p) AS p, c.in_window
    FROM _internal.stored_table() AS c
    JOIN stored_margins AS r ON r.counts = c.counts AND r.term_id = c.word_id
    JOIN stored_margins AS s ON s.counts = c.counts AND s.term_id = c.collocate_id
    JOIN terms AS w ON w.term_id = c.word_id
    JOIN terms AS k ON k.term_id = c.collocate_id
    LEFT JOIN own_marginals AS o
        ON o.counts = c.counts AND o.word_id = c.word_id AND o.collocate_id = c.collocate_id
),
stored_cells AS (
    SELECT
        counts, word, collocate, f12, f1, f2, n, _internal.expected(f1, f2, n) AS expected,
        word_freq, collocate_freq, p, in_window
    FROM stored_numbers
)
FROM _internal.scored('stored_cells');
