-- What adds up to each collocate's f2 in each relation. In the relations that `dense` lists, nearly
-- every token is a collocate once, so the others were counted, and come off the words' frequencies.
CREATE OR REPLACE MACRO _internal.column_parts(tallies, dense, frequencies) AS TABLE
SELECT
    relation_id, link_id, collocate_id,
    CASE WHEN list_contains(dense, relation_id) THEN -tokens ELSE tokens END AS f2
FROM query_table(tallies)
UNION ALL
SELECT d.relation_id, 0, f.term_id, f.freq
FROM query_table(frequencies) AS f, unnest(dense::INTEGER[]) AS d(relation_id);
