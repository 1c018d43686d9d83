-- The spans, from some hits on, that are an expression in a round's list.
CREATE OR REPLACE MACRO _internal.listed_candidates(hits, listed) AS TABLE
SELECT h.origin + h.place AS opening, len(u.parts)::INTEGER AS size, u.priority
FROM query_table(hits) AS h
JOIN query_table(listed) AS u ON u.parts[1] = h.word_id AND u.parts[2] = h.ids[h.place + 1]
WHERE h.ids[h.place : h.place + len(u.parts) - 1] = u.parts;
