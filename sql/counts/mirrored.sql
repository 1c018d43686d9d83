-- The whole table, from pair counts that hold one order of each pair where `is_half`. A word that
-- meets itself does so from both sides.
CREATE OR REPLACE MACRO mirrored(counted, is_half) AS TABLE
SELECT c.* REPLACE (
    if(side.flipped, c.collocate_id, c.word_id) AS word_id,
    if(side.flipped, c.word_id, c.collocate_id) AS collocate_id,
    if(is_half AND c.word_id = c.collocate_id, 2 * c.f12, c.f12) AS f12
)
FROM query_table(counted) AS c, (VALUES (false), (true)) AS side(flipped)
WHERE NOT side.flipped OR (is_half AND c.word_id <> c.collocate_id);
