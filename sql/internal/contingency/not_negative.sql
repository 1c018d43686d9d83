-- max(score, 0), but NULL stays NULL.
CREATE OR REPLACE MACRO _internal.not_negative(score) AS (score + abs(score)) / 2;
