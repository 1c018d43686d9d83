-- The terms that are on a list of words, in whatever case either is written.
CREATE OR REPLACE MACRO listed_terms(listed) AS TABLE
SELECT t.term_id
FROM terms AS t, corpus_language() AS c
WHERE normalise(t.term, c.lang) IN (
    SELECT normalise(l.entry, c.lang) FROM (SELECT unnest(listed) AS entry) AS l, corpus_language() AS c
);
