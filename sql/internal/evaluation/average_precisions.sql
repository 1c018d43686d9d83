-- Each measure's average precision, from `true_ties`: the mean, over the true pairs, of the
-- precision at the end of the pair's tie.
CREATE OR REPLACE MACRO _internal.average_precisions(ties) AS TABLE
SELECT measure, fsum(hits * (found / reached) ORDER BY reached) / max(found) AS average_precision
FROM query_table(ties)
GROUP BY measure;
