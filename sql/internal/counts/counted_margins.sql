-- One row a term of a corpus, with the sums of its row and its column in some pair counts.
CREATE OR REPLACE MACRO _internal.counted_margins(counted, frequencies) AS TABLE
WITH counted_masses AS (SELECT word_id, collocate_id, f12 AS mass FROM query_table(counted))
SELECT
    term_id, f.freq, coalesce(s.f1, 0)::BIGINT AS row_sum, coalesce(s.f2, 0)::BIGINT AS column_sum
FROM query_table(frequencies) AS f LEFT JOIN _internal.table_margins('counted_masses') AS s USING (term_id);
