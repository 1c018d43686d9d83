-- Matches that take the next token to the left (`step` -1) or right (1). `choice` is 1, or
-- unnest([0, 1]) for a token that may be left. A repeat is taken only if the one before it was.
CREATE OR REPLACE MACRO _internal.grown(matches, step, choice, is_repeat) AS TABLE
WITH choices AS (
    SELECT *, choice AS takes, CASE WHEN step < 0 THEN opening - 1 ELSE closing + 1 END AS ahead
    FROM query_table(matches)
)
SELECT COLUMNS(lambda name: name IN ('document_id', 'origin', 'ids', 'x', 'y', 'z')),
    CASE WHEN step < 0 THEN opening - takes ELSE opening END AS opening,
    CASE WHEN step > 0 THEN closing + takes ELSE closing END AS closing,
    takes AS taken, ahead AS place, ids[ahead] AS id
FROM choices
WHERE (takes = 0 OR ahead BETWEEN 1 AND len(ids)) AND (NOT is_repeat OR takes <= taken);
