-- One row a word, with its frequency. The sentences that hold it stand in for its sums.
WITH frequencies AS (
    SELECT word, count(*) AS freq
    FROM IDENTIFIER(:source) LATERAL VIEW explode(words) t AS word
    GROUP BY word
),
holders AS (
    SELECT word, count(*) AS sentences
    FROM IDENTIFIER(:source) LATERAL VIEW explode(array_distinct(words)) t AS word
    GROUP BY word
)
SELECT word, freq, sentences AS row_sum, sentences AS column_sum
FROM frequencies JOIN holders USING (word)
