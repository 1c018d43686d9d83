-- A shortlist's lines, best first. Near-duplicates go last: a line and a better one share six in ten of
-- the distinct words of each. The same `neighbours` as a better one's halve the score.
CREATE OR REPLACE MACRO _internal.example_ranking(shortlist, texts, lang) AS TABLE
WITH full_scores AS (
    SELECT
        line, s.neighbours,
        _internal.example_score(_internal.rough_score(s.size, s.rare, s.repeats, s.points_back), t.whole, lang) AS score,
        -- Where words are written without spaces, each character counts as one.
        list_distinct(regexp_extract_all(lower(t.whole), '[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\pL\pM]+')) AS used
    FROM query_table(shortlist) AS s JOIN query_table(texts) AS t USING (line)
),
placed_lines AS (
    SELECT
        *, row_number() OVER (ORDER BY score DESC, line) AS place,
        row_number() OVER (PARTITION BY neighbours ORDER BY score DESC, line) AS nth_alike
    FROM full_scores
),
used_words AS (SELECT place, len(used) AS size, hash(unnest(used)) AS word FROM placed_lines),
near_duplicates AS (
    SELECT a.place
    FROM used_words AS a JOIN used_words AS b ON a.word = b.word AND b.place < a.place
    GROUP BY a.place, b.place
    HAVING count(*) >= 0.6 * max(greatest(a.size, b.size))
)
SELECT line FROM placed_lines
ORDER BY place IN (FROM near_duplicates), score * CASE WHEN nth_alike = 1 THEN 1 ELSE 0.5 END DESC, line;
