-- One row a pair that was seen at least :min_freq times in some stretches. Where the sides are
-- equal, a pair has one row, and a word that meets itself does so from both sides.
WITH own_tokens AS (
    SELECT words, borrowed + own.place AS place, own.later
    FROM IDENTIFIER(:source)
    LATERAL VIEW posexplode(slice(words, borrowed + 1, size(words))) own AS place, later
),
meetings AS (
    SELECT words[place - abs(distance)] AS earlier, later, distance
    FROM own_tokens
    LATERAL VIEW explode(:distances) apart AS distance
    WHERE place >= abs(distance)
),
ordered AS (
    SELECT earlier, later, CASE WHEN :is_symmetric THEN earlier <= later ELSE distance > 0 END AS keeps
    FROM meetings
),
tallied AS (
    SELECT
        CASE WHEN keeps THEN earlier ELSE later END AS word,
        CASE WHEN keeps THEN later ELSE earlier END AS collocate,
        count(*) AS seen
    FROM ordered
    GROUP BY ALL
),
cells AS (
    SELECT
        word, collocate,
        CASE WHEN :is_symmetric AND word = collocate THEN 2 * seen ELSE seen END AS f12
    FROM tallied
)
SELECT * FROM cells WHERE f12 >= :min_freq
