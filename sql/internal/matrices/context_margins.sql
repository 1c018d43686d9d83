-- The margins of a term-document table: the words' frequencies, and the contexts' lengths.
CREATE OR REPLACE MACRO _internal.context_margins(stream, frequencies, contexts) AS TABLE
SELECT term_id, freq, freq AS row_sum, 0 AS column_sum FROM query_table(frequencies)
UNION ALL
SELECT c.term_id, coalesce(sum(len(s.ids)), 0)::BIGINT AS size, 0, size
FROM query_table(contexts) AS c LEFT JOIN query_table(stream) AS s USING (unit_id)
GROUP BY c.term_id;
