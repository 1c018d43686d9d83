-- One row for each word of each context. `contexts` gives each unit_id its context's term_id.
CREATE OR REPLACE MACRO _internal.context_counts(tokens_seen, contexts) AS TABLE
SELECT s.word_id, c.term_id AS collocate_id, count(*) AS f12
FROM query_table(tokens_seen) AS s JOIN query_table(contexts) AS c USING (unit_id)
GROUP BY ALL;
