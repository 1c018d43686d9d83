-- One row a document in a resample, with the times that it was drawn. Each resample draws as many
-- documents as there are, with replacement. The draws depend on the seed and the order of names.
CREATE OR REPLACE MACRO _internal.document_draws(sampled, resamples, seed) AS TABLE
WITH numbered AS (
    SELECT document_id, row_number() OVER (ORDER BY document) - 1 AS number, count(*) OVER () AS size
    FROM query_table(sampled)
),
lots AS (
    SELECT
        r.range::INTEGER AS resample,
        (md5_number_lower(concat(seed, ':', r.range, ':', d.number)) % d.size::UBIGINT)::BIGINT AS number
    FROM range(resamples) AS r, numbered AS d
)
SELECT l.resample, d.document_id, count(*) AS times
FROM lots AS l JOIN numbered AS d USING (number)
GROUP BY ALL;
