-- The spans of the co-occurrences whose pair is in a round's list, with its priority.
CREATE OR REPLACE MACRO _internal.unit_candidates(cooccurring, listed) AS TABLE
SELECT m.address + least(m.distance, 0) AS opening, abs(m.distance)::INTEGER + 1 AS size, u.priority
FROM query_table(cooccurring) AS m
JOIN query_table(listed) AS u
    ON u.parts[1] = _internal.word_of(m.word_id) AND u.parts[2] = _internal.word_of(m.collocate_id);
