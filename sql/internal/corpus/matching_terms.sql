-- One row for each term that fits one of a list of LIKE patterns, with that one's `number`.
CREATE OR REPLACE MACRO _internal.matching_terms(listed, layer) AS TABLE
WITH listed_shapes AS (
    SELECT l.number, unnest(list_distinct(_internal.spellings_of(l.entry, layer, c.lang, c.rules))) AS shape
    FROM unnest(listed) WITH ORDINALITY AS l(entry, number), _internal.corpus_language() AS c
)
SELECT s.number, t.term_id
FROM listed_shapes AS s
JOIN _terms AS t ON CASE
    WHEN contains(t.term, regexp_extract(s.shape, '[^%\\]+')) THEN t.term LIKE s.shape ESCAPE '\'
END;
