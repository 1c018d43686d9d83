-- The first `most` of some candidates' lines, by their rough scores. Of those with the same
-- `neighbours`, one goes before all the others, so that a stock phrase cannot fill the top.
CREATE OR REPLACE MACRO _internal.rough_ranking(candidates, most) AS TABLE
WITH rough_scores AS (
    SELECT line, neighbours, _internal.rough_score(size, rare, repeats, points_back) AS rough
    FROM query_table(candidates)
),
best_of_kind AS (
    SELECT min(line) AS line, true AS leads
    FROM rough_scores SEMI JOIN (SELECT neighbours, max(rough) AS rough FROM rough_scores GROUP BY neighbours)
        USING (neighbours, rough)
    GROUP BY neighbours
)
SELECT line FROM rough_scores LEFT JOIN best_of_kind USING (line)
ORDER BY rough * CASE WHEN leads THEN 1 ELSE 0.2 END DESC, line
LIMIT most;
