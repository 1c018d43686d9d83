-- One row for each collocate in each relation, from one row for each of its tokens there.
CREATE OR REPLACE MACRO _internal.relation_tallies(related) AS TABLE
SELECT relation_id, link_id, collocate_id, count(*) AS tokens FROM query_table(related) GROUP BY ALL;
