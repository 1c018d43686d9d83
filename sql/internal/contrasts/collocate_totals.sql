-- One row for each collocate that the word meets in some `unit_cells`, over all the groups.
CREATE OR REPLACE MACRO _internal.collocate_totals(cells) AS TABLE
SELECT
    item, sum(f12)::BIGINT AS f12, sum(f2)::BIGINT AS f2, sum(freq)::BIGINT AS freq,
    count(DISTINCT (group_id, document_id)) FILTER (f12 > 0) AS docs
FROM query_table(cells)
WHERE item IS NOT NULL
GROUP BY item
HAVING sum(f12) > 0;
