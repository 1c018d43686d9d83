-- The contingency relation of some pairs in each resample that holds them. The sum that scales p is
-- not taken anew, but follows n.
CREATE OR REPLACE MACRO _internal.resampled_cells(
    leaders, counted, row_margins, column_margins, totals, draws, alpha
) AS TABLE
WITH drawn_pairs AS (
    SELECT resample, word_id, collocate_id, sum(times * f12)::BIGINT AS f12
    FROM query_table(draws) JOIN query_table(counted) USING (unit_id)
    GROUP BY ALL
),
drawn_rows AS (
    SELECT resample, term_id, sum(times * f1)::BIGINT AS f1, sum(times * freq)::BIGINT AS freq
    FROM query_table(draws) JOIN query_table(row_margins) USING (unit_id)
    GROUP BY ALL
),
drawn_columns AS (
    SELECT resample, term_id, sum(times * f2)::BIGINT AS f2, sum(times * freq)::BIGINT AS freq
    FROM query_table(draws) JOIN query_table(column_margins) USING (unit_id)
    GROUP BY ALL
),
drawn_totals AS (
    SELECT resample, sum(times * n)::BIGINT AS n
    FROM query_table(draws) JOIN query_table(totals) USING (unit_id)
    GROUP BY ALL
)
SELECT
    c.resample,
    l.* REPLACE (
        c.f12 AS f12, r.f1 AS f1, s.f2 AS f2, t.n AS n, _internal.expected(r.f1, s.f2, t.n) AS expected,
        r.freq AS word_freq, s.freq AS collocate_freq,
        l.p * pow((s.f2 / t.n) / (l.f2 / l.n), alpha) AS p
    )
FROM drawn_pairs AS c
JOIN query_table(leaders) AS l ON l.word_id = c.word_id AND l.collocate_id = c.collocate_id
JOIN drawn_rows AS r ON r.resample = c.resample AND r.term_id = c.word_id
JOIN drawn_columns AS s ON s.resample = c.resample AND s.term_id = c.collocate_id
JOIN drawn_totals AS t ON t.resample = c.resample;
