-- The terms that are on a list of words, in whatever case either is written.
CREATE OR REPLACE MACRO _internal.listed_terms(listed) AS TABLE
SELECT t.term_id
FROM _terms AS t, _internal.corpus_language() AS c
WHERE _internal.normalise(t.term, c.lang, c.rules) IN (
    SELECT _internal.normalise(l.entry, c.lang, c.rules)
    FROM (SELECT unnest(listed) AS entry) AS l, _internal.corpus_language() AS c
);
