-- One row: the number of tokens.
SELECT coalesce(sum(size(words) - borrowed), 0) AS tokens FROM {stretches}
