-- max(score, 0), but NULL stays NULL.
CREATE OR REPLACE MACRO not_negative(score) AS (score + abs(score)) / 2;
