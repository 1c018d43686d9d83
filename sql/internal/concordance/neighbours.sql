-- Matches with the three words on one side (`step` -1 or 1), or their own first three (0), to sort
-- by.
CREATE OR REPLACE MACRO _internal.neighbours(matches, step) AS TABLE
WITH neighbour_ids AS (
    SELECT
        *,
        CASE
            WHEN step < 0 THEN list_reverse(ids[greatest(1, opening - 3) : opening - 1])
            WHEN step > 0 THEN ids[closing + 1 : closing + 3]
            ELSE ids[opening : closing]
        END AS beside
    FROM query_table(matches)
)
SELECT m.*, [coalesce(a.term, ''), coalesce(b.term, ''), coalesce(c.term, '')] AS neighbours
FROM neighbour_ids AS m
LEFT JOIN main.terms AS a ON a.term_id = _internal.word_of(m.beside[1])
LEFT JOIN main.terms AS b ON b.term_id = _internal.word_of(m.beside[2])
LEFT JOIN main.terms AS c ON c.term_id = _internal.word_of(m.beside[3]);
