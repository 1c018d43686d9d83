-- Some terms, each with the `openings` of its uses in the spelling that is listed.
CREATE OR REPLACE MACRO _internal.term_places(listed, uses) AS TABLE
SELECT l.term, l.freq, l.docs, l.score, l.size, list(u.opening) AS openings
FROM query_table(listed) AS l JOIN query_table(uses) AS u USING (spelling)
GROUP BY ALL;
