-- One row: the number of tokens in some stretches.
SELECT coalesce(sum(size(words) - borrowed), 0) AS tokens FROM IDENTIFIER(:source)
