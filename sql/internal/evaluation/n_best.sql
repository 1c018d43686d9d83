-- Each measure's precision and recall among its best `n` candidates, for each `n` in `cuts`, from
-- `true_ties`. A tie that `n` cuts gives the true pairs that a random order would on average.
CREATE OR REPLACE MACRO _internal.n_best(ties, cuts) AS TABLE
WITH cuts_by_measure AS (
    SELECT m.measure, m.true_pairs, c.n
    FROM (SELECT measure, max(found) AS true_pairs FROM query_table(ties) GROUP BY measure) AS m,
        (SELECT DISTINCT n FROM query_table(cuts)) AS c
), found_by_cut AS (
    SELECT c.*, coalesce(t.found - t.hits + t.hits * (least(c.n - t.above, t.tied) / t.tied), 0) AS found
    FROM cuts_by_measure AS c
    ASOF LEFT JOIN (SELECT *, reached - tied AS above FROM query_table(ties)) AS t
        ON c.measure = t.measure AND c.n > t.above
)
SELECT measure, n, found / n AS "precision", found / true_pairs AS recall FROM found_by_cut;
