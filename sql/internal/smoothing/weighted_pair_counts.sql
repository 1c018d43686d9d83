-- `pair_counts` with the mean weight of each pair's co-occurrences.
CREATE OR REPLACE MACRO _internal.weighted_pair_counts(cooccurring) AS TABLE
SELECT word_id, collocate_id, count(*) AS f12, avg(_internal.distance_weight(distance)) AS weight
FROM query_table(cooccurring)
GROUP BY ALL;
