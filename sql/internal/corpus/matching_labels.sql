-- The parts of speech or relations that fit any of a list of LIKE patterns, in any case.
CREATE OR REPLACE MACRO _internal.matching_labels(listed) AS TABLE
SELECT DISTINCT t.label_id
FROM main.labels AS t, unnest(listed) AS l(entry)
WHERE t.label ILIKE l.entry ESCAPE '\';
