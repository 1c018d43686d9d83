-- One row a pair in a unit, from a relation that has one row for each time that it was seen.
CREATE OR REPLACE MACRO _internal.unit_counts(cooccurring) AS TABLE
SELECT unit_id, word_id, collocate_id, count(*) AS f12 FROM query_table(cooccurring) GROUP BY ALL;
