-- The longest match from each token on; and of those that end at one token, the longest.
CREATE OR REPLACE MACRO _internal.longest_matches(matches) AS TABLE
WITH by_start AS (
    SELECT DISTINCT ON (origin + opening) * FROM query_table(matches) ORDER BY origin + closing DESC
)
SELECT DISTINCT ON (origin + closing) * FROM by_start ORDER BY origin + opening;
