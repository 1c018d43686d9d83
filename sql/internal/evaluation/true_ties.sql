-- From rows of `measure, score, is_true`: each group of equal scores that holds a true pair.
-- `reached` and `found` count the candidates and the true pairs down to the group's end. Missing
-- scores are one group, the last.
CREATE OR REPLACE MACRO _internal.true_ties(by_measure) AS TABLE
WITH equal_scores AS (
    SELECT
        measure,
        CASE WHEN NOT isnan(score::DOUBLE) THEN score END AS shared_score,
        count(*) AS tied,
        count(*) FILTER (is_true) AS hits
    FROM query_table(by_measure)
    GROUP BY measure, shared_score
)
SELECT
    measure, shared_score AS score, tied, hits,
    (sum(tied) OVER down)::BIGINT AS reached,
    (sum(hits) OVER down)::BIGINT AS found
FROM equal_scores
WINDOW down AS (PARTITION BY measure ORDER BY shared_score DESC NULLS LAST ROWS UNBOUNDED PRECEDING)
QUALIFY hits > 0;
