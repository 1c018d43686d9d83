-- The whole table, from pair counts that hold one order of each pair where `is_half`. A word that
-- meets itself does so from both sides.
CREATE OR REPLACE MACRO _internal.mirrored(counted, is_half) AS TABLE
SELECT c.* REPLACE (
    CASE WHEN side.flipped THEN c.collocate_id ELSE c.word_id END AS word_id,
    CASE WHEN side.flipped THEN c.word_id ELSE c.collocate_id END AS collocate_id,
    CASE WHEN is_half AND c.word_id = c.collocate_id THEN 2 * c.f12 ELSE c.f12 END AS f12
)
FROM query_table(counted) AS c, (VALUES (false), (true)) AS side(flipped)
WHERE NOT side.flipped OR (is_half AND c.word_id <> c.collocate_id);
