-- `entry_counts` with `information`, the PMI of `f12` against the collocate's frequency in the corpus,
-- and `score`, that times `spread`. A collocate's frequency is that of its `spellings`.
CREATE OR REPLACE MACRO _internal.entry_scores(counts, spellings, frequencies) AS TABLE
WITH collocate_freqs AS (
    SELECT s.word_id, s.collocate, sum(f.freq) AS freq
    FROM query_table(spellings) AS s JOIN _terms AS t USING (term)
    JOIN query_table(frequencies) AS f USING (term_id)
    GROUP BY s.word_id, s.collocate
),
with_margins AS (
    SELECT c.*, greatest(f.freq, c.f12) AS f2, (SELECT sum(freq) FROM query_table(frequencies)) AS n
    FROM query_table(counts) AS c LEFT JOIN collocate_freqs AS f USING (word_id, collocate)
)
SELECT *, pmi(f12, pos_lines, f2, n) AS information, spread * information AS score
FROM with_margins;
