-- Those of some counted frames that have two fillers or more, with their number and the commonest five.
CREATE OR REPLACE MACRO _internal.with_fillers(counted, started, shortest, longest) AS TABLE
WITH filler_counts AS (
    SELECT ids, filler AS term_id, count(*) AS seen
    FROM _internal.ngrams_at(started, shortest, longest)
    WHERE hash(ids) IN (SELECT hash(ids) FROM query_table(counted))
    GROUP BY ALL
),
frame_fillers AS (
    SELECT ids, count(*) AS variants, list_sort(list({'rarity': -f.seen, 'term': t.term}))[1 : 5] AS commonest
    FROM filler_counts AS f JOIN main.terms AS t USING (term_id)
    GROUP BY ids
    HAVING count(*) > 1
)
SELECT
    c.*, f.variants,
    array_to_string(list_transform(f.commonest, lambda one: one.term || ' (' || -one.rarity || ')'), ', ')
        || CASE WHEN f.variants > len(f.commonest) THEN ', …' ELSE '' END AS fillers
FROM query_table(counted) AS c JOIN frame_fillers AS f USING (ids);
