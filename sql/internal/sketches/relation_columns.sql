-- How often each collocate stands in each relation, from one row for each pair of tokens.
CREATE OR REPLACE MACRO _internal.relation_columns(related) AS TABLE
SELECT relation_id, link_id, collocate_id, count(*) AS f2 FROM query_table(related) GROUP BY ALL;
