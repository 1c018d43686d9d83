-- One row for each entry in the fixed list of a merged layer.
CREATE OR REPLACE VIEW units AS
WITH unit_parts AS (
    SELECT rowid AS entry, unnest(parts) AS term_id, generate_subscripts(parts, 1) AS place FROM merged_units
),
unit_words AS (
    SELECT p.entry, list(t.term ORDER BY p.place) AS parts
    FROM unit_parts AS p JOIN terms AS t USING (term_id)
    GROUP BY p.entry
)
SELECT u.layer, u.round, w.parts, u.priority, u.score
FROM merged_units AS u JOIN unit_words AS w ON w.entry = u.rowid;
