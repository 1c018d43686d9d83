-- One row a document in a resample, with the times that it was drawn. Each resample draws as many
-- documents as there are, with replacement. The draws depend on the seed and the order of names.
CREATE OR REPLACE MACRO _internal.document_draws(sampled, resamples, seed) AS TABLE
WITH numbered AS (
    SELECT unit_id, row_number() OVER (ORDER BY document) - 1 AS number, count(*) OVER () AS size
    FROM query_table(sampled)
),
rounds AS (SELECT range::INTEGER AS resample, concat(seed, ':', range, ':') AS prefix FROM range(resamples)),
draws_in_round AS (SELECT number::VARCHAR AS suffix, size::UBIGINT AS size FROM numbered),
lots AS (
    SELECT resample, (md5_number_lower(prefix || suffix) % size)::BIGINT AS number FROM rounds, draws_in_round
)
SELECT l.resample, d.unit_id, count(*) AS times
FROM lots AS l JOIN numbered AS d USING (number)
GROUP BY ALL;
