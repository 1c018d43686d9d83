-- One word's table in each document of each part: a row for each collocate that the document holds,
-- with or without the word. The row whose `item` is NULL stands for any collocate, so its f12 is the
-- word's f1, its f2 is n, and its freq is the word's own. Only that row has the part's `bin`.
CREATE OR REPLACE MACRO _internal.document_cells(parts, counted, row_margins, column_margins, totals, names) AS TABLE
SELECT
    p.part, p.document_id, p.unit_id, NULL::VARCHAR AS item, coalesce(r.f1, 0)::BIGINT AS f12,
    coalesce(t.n, 0)::BIGINT AS f2, coalesce(r.freq, 0)::BIGINT AS freq, p.bin
FROM query_table(parts) AS p
LEFT JOIN query_table(row_margins) AS r ON r.document_id = p.unit_id
LEFT JOIN query_table(totals) AS t ON t.document_id = p.unit_id
UNION ALL
SELECT p.part, p.document_id, p.unit_id, t.term, coalesce(c.f12, 0)::BIGINT, s.f2::BIGINT, s.freq::BIGINT, NULL
FROM query_table(column_margins) AS s
LEFT JOIN query_table(counted) AS c ON c.document_id = s.document_id AND c.collocate_id = s.term_id
JOIN query_table(parts) AS p ON p.unit_id = s.document_id
JOIN query_table(names) AS t ON t.term_id = s.term_id;
