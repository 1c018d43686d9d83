-- One row for each of the leaders: the percentile interval of its `score`, and the share of the
-- resamples in which it is among the `top`. Where it has no score it ranks last, so an end of the
-- interval that falls among those resamples is NULL.
CREATE OR REPLACE MACRO _internal.steadiness(rescored, leaders, top, resamples, significance) AS TABLE
WITH reranked AS (
    SELECT
        place, score,
        row_number() OVER (PARTITION BY resample ORDER BY score DESC, f12 DESC, word, collocate) AS rank
    FROM query_table(rescored)
    WHERE score IS NOT NULL
),
gathered AS (
    SELECT place, list_reverse_sort(list(score)) AS scores, count(*) FILTER (rank <= top) AS stays
    FROM reranked
    GROUP BY place
),
tail AS (SELECT greatest(1, floor((resamples + 1) * significance / 2))::BIGINT AS size)
SELECT
    l.word_id, l.collocate_id, g.scores[resamples + 1 - t.size] AS low, g.scores[t.size] AS high,
    coalesce(g.stays, 0) / resamples AS stability
FROM query_table(leaders) AS l LEFT JOIN gathered AS g USING (place) CROSS JOIN tail AS t;
