-- One row a part of a corpus, with the numbers that all of one word's collocates share there.
CREATE OR REPLACE MACRO _internal.part_totals(parts, row_margins, totals) AS TABLE
SELECT
    p.part, p.bin, coalesce(sum(r.f1), 0)::BIGINT AS f1, coalesce(sum(r.freq), 0)::BIGINT AS word_freq,
    coalesce(sum(t.n), 0)::BIGINT AS n
FROM query_table(parts) AS p
LEFT JOIN query_table(row_margins) AS r USING (document_id)
LEFT JOIN query_table(totals) AS t USING (document_id)
GROUP BY p.part, p.bin;
