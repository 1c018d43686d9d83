-- What a test of keywords reads: `group_id, document_id, unit_id, item, freq` for the items that are
-- `listed` by unit, and a row with a NULL item for the size of each unit.
CREATE OR REPLACE MACRO _internal.key_tallies(groups, listed, sizes) AS TABLE
SELECT p.group_id, p.document_id, p.test_id, NULL::VARCHAR AS item, coalesce(s.size, 0)::BIGINT AS freq
FROM query_table(groups) AS p LEFT JOIN query_table(sizes) AS s ON s.unit_id = p.unit_id
UNION ALL
SELECT p.group_id, p.document_id, p.test_id, _internal.key_item(l.word, l.collocate), l.freq::BIGINT
FROM query_table(listed) AS l JOIN query_table(groups) AS p ON l.unit_id = p.unit_id;
