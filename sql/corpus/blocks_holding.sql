-- The ids of the blocks that may hold one of a relation's terms, from the index.
CREATE OR REPLACE MACRO blocks_holding(sought) AS TABLE
SELECT unnest(p.block_ids) AS block_id
FROM postings AS p
WHERE p.term_id IN (SELECT term_id FROM query_table(sought));
