-- One row a pair, from pair counts that were made in parts.
CREATE OR REPLACE MACRO _internal.added_counts(counted) AS TABLE
SELECT word_id, collocate_id, sum(f12)::BIGINT AS f12 FROM query_table(counted) GROUP BY ALL;
