-- The n-grams of a list that no longer one of it holds that is as frequent; or all, unless `is_wanted`.
CREATE OR REPLACE MACRO _internal.maximal_ngrams(listed, shortest, is_wanted := true) AS TABLE
WITH inner_sizes AS (
    SELECT ids, freq, unnest(range(shortest, len(ids))) AS size FROM query_table(listed) WHERE is_wanted
),
inner_places AS (SELECT *, unnest(range(1, len(ids) - size + 2)) AS place FROM inner_sizes),
inner_ngrams AS (SELECT ids[place : place + size - 1] AS ids, freq FROM inner_places)
FROM query_table(listed) ANTI JOIN inner_ngrams USING (ids, freq);
