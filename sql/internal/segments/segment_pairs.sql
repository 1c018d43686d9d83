-- One row for each two different words that a segment holds, lower id first: `mirrored` supplies the
-- other order. `members` is from `segment_members`.
CREATE OR REPLACE MACRO _internal.segment_pairs(members) AS TABLE
WITH segment_lists AS (
    SELECT unit_id, list_sort(list(pool)) AS ids FROM query_table(members) GROUP BY unit_id, segment_id
),
segment_firsts AS (
    SELECT unit_id, ids, unnest(ids) AS word_id, unnest(range(2, len(ids) + 2)) AS next_place
    FROM segment_lists, _internal.planned_as_many()
)
SELECT unit_id, word_id, unnest(ids[next_place :]) AS collocate_id FROM segment_firsts;
