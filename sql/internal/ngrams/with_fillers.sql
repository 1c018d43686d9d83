-- Those of some counted frames that have two fillers or more, with their number and the commonest five.
CREATE OR REPLACE MACRO _internal.with_fillers(counted, started, shortest, longest) AS TABLE
WITH filler_counts AS (
    SELECT COLUMNS('^w\d'), filler AS term_id, count(*) AS seen
    FROM _internal.ngrams_at(started, shortest, longest)
    WHERE hashed IN (SELECT _internal.hash_of_ids(ids) FROM query_table(counted))
    GROUP BY ALL
),
frame_fillers AS (
    SELECT
        COLUMNS('^w\d'), count(*) AS variants,
        list_sort(list({'rarity': -f.seen, 'term': t.term}))[1 : 5] AS commonest
    FROM filler_counts AS f JOIN _terms AS t USING (term_id)
    GROUP BY ALL
    HAVING count(*) > 1
)
SELECT
    c.*, f.variants,
    array_to_string(list_transform(f.commonest, lambda one: one.term || ' (' || -one.rarity || ')'), ', ')
        || CASE WHEN f.variants > len(f.commonest) THEN ', …' ELSE '' END AS fillers
FROM query_table(counted) AS c JOIN _internal.as_ids('frame_fillers') AS f USING (ids);
