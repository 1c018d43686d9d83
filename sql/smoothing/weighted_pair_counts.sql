-- `pair_counts` with the mean weight of each pair's meetings.
CREATE OR REPLACE MACRO weighted_pair_counts(meetings) AS TABLE
SELECT word_id, collocate_id, count(*) AS f12, avg(distance_weight(distance)) AS weight
FROM query_table(meetings)
GROUP BY ALL;
