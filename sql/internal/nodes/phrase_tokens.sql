-- One row for each token of each hit of a phrase, whose `words` are from `node_words`. A hit starts at
-- the address `opening`, in one of the `wanted` blocks, and crosses no edge of the stream.
CREATE OR REPLACE MACRO _internal.phrase_tokens(stream, words, wanted) AS TABLE
SELECT t.unit_id, t.origin + t.place - w.number + 1 AS opening, w.number, w.size, w.label, term_id
FROM (
    SELECT unit_id, origin, starts, unnest(ids) AS term_id, unnest(range(1, len(ids) + 1)) AS place
    FROM query_table(stream) WHERE block_id IN (SELECT block_id + unnest([0, 1]) FROM query_table(wanted))
) AS t
JOIN (SELECT DISTINCT number, size, label, term_id FROM query_table(words)) AS w USING (term_id)
WHERE w.number = 1 OR NOT list_contains(t.starts, t.place)
QUALIFY count(*) OVER (PARTITION BY opening) = w.size;
