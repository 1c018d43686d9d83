-- One row for each two different words that a unit holds, lower id first: `mirrored` supplies the
-- other order. `members` is from `unit_members`.
CREATE OR REPLACE MACRO _internal.unit_pairs(members) AS TABLE
WITH unit_lists AS (
    SELECT document_id, list_sort(list(pool)) AS ids FROM query_table(members) GROUP BY document_id, unit_id
),
unit_firsts AS (
    SELECT document_id, ids, unnest(ids) AS word_id, unnest(range(2, len(ids) + 2)) AS next_place
    FROM unit_lists, _internal.planned_as_many()
)
SELECT document_id, word_id, unnest(ids[next_place :]) AS collocate_id FROM unit_firsts;
