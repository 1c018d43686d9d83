-- One word's table in each unit of each group: a row for each collocate that the unit holds,
-- with or without the word. The row whose `item` is NULL stands for any collocate, so its f12 is the
-- word's f1, its f2 is n, and its freq is the word's own. Only that row has the group's `bin`.
CREATE OR REPLACE MACRO _internal.unit_cells(groups, counted, row_margins, column_margins, totals, names) AS TABLE
SELECT
    p.group_id, p.document_id, p.test_id, NULL::VARCHAR AS item, coalesce(r.f1, 0)::BIGINT AS f12,
    coalesce(t.n, 0)::BIGINT AS f2, coalesce(r.freq, 0)::BIGINT AS freq, p.bin
FROM query_table(groups) AS p
LEFT JOIN query_table(row_margins) AS r ON r.unit_id = p.unit_id
LEFT JOIN query_table(totals) AS t ON t.unit_id = p.unit_id
UNION ALL
SELECT p.group_id, p.document_id, p.test_id, t.term, coalesce(c.f12, 0)::BIGINT, s.f2::BIGINT, s.freq::BIGINT, NULL
FROM query_table(column_margins) AS s
LEFT JOIN query_table(counted) AS c ON c.unit_id = s.unit_id AND c.collocate_id = s.term_id
JOIN query_table(groups) AS p ON p.unit_id = s.unit_id
JOIN query_table(names) AS t ON t.term_id = s.term_id;
