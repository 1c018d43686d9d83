-- The parts of speech or relations that fit any of a list of LIKE patterns, in any case. The name of
-- a word class, such as NOUN, also stands for its tags in other sets.
CREATE OR REPLACE MACRO _internal.matching_labels(listed) AS TABLE
SELECT t.label_id
FROM _labels AS t, unnest(listed) AS l(entry)
WHERE t.label ILIKE l.entry ESCAPE '\'
UNION
SELECT c.label_id
FROM _internal.word_classes() AS c JOIN unnest(listed) AS l(entry) ON c.word_class = upper(l.entry);
