-- The parts of speech or relations that fit any of a list of LIKE patterns, in any case.
CREATE OR REPLACE MACRO matching_labels(listed) AS TABLE
SELECT DISTINCT t.label_id
FROM labels AS t, unnest(listed) AS l(entry)
WHERE t.label ILIKE l.entry ESCAPE '\';
