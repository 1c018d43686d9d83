-- What a test of keywords reads: `part, document_id, item, freq` for the items that are `listed` by
-- document, and a row with a NULL item for the size of each document.
CREATE OR REPLACE MACRO _internal.key_tallies(parts, listed, sizes) AS TABLE
SELECT p.part, document_id, NULL::VARCHAR AS item, coalesce(s.size, 0)::BIGINT AS freq
FROM query_table(parts) AS p LEFT JOIN query_table(sizes) AS s USING (document_id)
UNION ALL
SELECT p.part, document_id, _internal.key_item(l.word, l.collocate), l.freq::BIGINT
FROM query_table(listed) AS l JOIN query_table(parts) AS p USING (document_id);
