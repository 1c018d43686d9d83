-- The rows of `term_counts` that are no fragments. `nested` is the most of a term's uses that any one
-- longer term holds, and for a fragment that is all of them.
CREATE OR REPLACE MACRO _internal.whole_terms(counts, uses) AS TABLE
WITH longer_uses AS (
    SELECT term, closing, unnest(range(opening, closing + 1)) AS address
    FROM query_table(uses) SEMI JOIN query_table(counts) USING (term)
    WHERE closing > opening
),
nestings AS (
    SELECT s.term, count(DISTINCT s.opening) AS nested
    FROM query_table(uses) AS s
    JOIN longer_uses AS l ON l.address = s.opening AND l.closing >= s.closing AND l.term <> s.term
    GROUP BY s.term, l.term
)
SELECT t.*, coalesce(n.nested, 0) AS nested
FROM query_table(counts) AS t
LEFT JOIN (SELECT term, max(nested) AS nested FROM nestings GROUP BY term) AS n USING (term)
WHERE coalesce(n.nested, 0) < t.freq;
