-- One row: the number of stretches and of their tokens, and of pairs of tokens that share a stretch.
SELECT
    count(*) AS stretches,
    coalesce(sum(size(words) - borrowed), 0) AS tokens,
    coalesce(sum(CAST(size(words) AS BIGINT) * (size(words) - 1) DIV 2), 0) AS pairs
FROM IDENTIFIER(:source)
