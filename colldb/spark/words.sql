-- One row a word, with its frequency and the sums of its row and its column in the whole table.
-- They come from the stretches, so they include the pairs that are dropped as rare.
WITH placed AS (
    SELECT t.word, t.place, borrowed, size(words) - 1 - t.place AS following
    FROM IDENTIFIER(:source)
    LATERAL VIEW posexplode(words) t AS place, word
),
-- A meeting belongs to the stretch that owns its later token.
reaches AS (
    SELECT
        word,
        place >= borrowed AS is_own,
        CASE WHEN place >= borrowed THEN place ELSE 0 END AS farthest_behind,
        greatest(:min_distance, borrowed - place) AS nearest_ahead,
        following AS farthest_ahead
    FROM placed
)
SELECT
    word,
    count_if(is_own) AS freq,
    sum(
        greatest(0, least(:left_span, farthest_behind) - :min_distance + 1)
        + greatest(0, least(:right_span, farthest_ahead) - nearest_ahead + 1)
    ) AS row_sum,
    sum(
        greatest(0, least(:right_span, farthest_behind) - :min_distance + 1)
        + greatest(0, least(:left_span, farthest_ahead) - nearest_ahead + 1)
    ) AS column_sum
FROM reaches
GROUP BY word
