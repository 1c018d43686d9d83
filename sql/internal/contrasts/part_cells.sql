-- One row a collocate in each part of a corpus that holds it, with or without the word.
CREATE OR REPLACE MACRO _internal.part_cells(parts, counted, column_margins, names) AS TABLE
WITH part_counts AS (
    SELECT part, collocate_id AS term_id, sum(f12)::BIGINT AS f12
    FROM query_table(counted) JOIN query_table(parts) USING (document_id)
    GROUP BY ALL
),
part_columns AS (
    SELECT part, term_id, sum(f2)::BIGINT AS f2, sum(freq)::BIGINT AS freq
    FROM query_table(column_margins) JOIN query_table(parts) USING (document_id)
    GROUP BY ALL
)
SELECT part, t.term AS collocate, coalesce(c.f12, 0) AS f12, s.f2, s.freq AS collocate_freq
FROM part_columns AS s
JOIN query_table(names) AS t USING (term_id)
LEFT JOIN part_counts AS c USING (part, term_id);
