-- The words that a query's translations may be built around: the 10 best by Dice, those in half of
-- its units, and the 20 best in the units that lack the very best. Under ten units are too few to rank
-- by, so there 200 are kept. `texts` are the `unit_lists` of the other side, and `spread` is that side's
-- `unit_spread`.
CREATE OR REPLACE MACRO _internal.translation_words(holders, texts, spread) AS TABLE
WITH words_met AS (
    SELECT h.group_id, h.f1, document_id, unnest(list_distinct(t.ids)) AS term_id
    FROM query_table(holders) AS h JOIN query_table(texts) AS t USING (document_id)
),
words_scored AS (
    SELECT
        group_id, term_id, f12, f1, s.units AS f2, s.n,
        row_number() OVER (PARTITION BY group_id ORDER BY dice(f12, f1, f2, s.n) DESC, term_id) AS place
    FROM (SELECT group_id, f1, term_id, count(*) AS f12 FROM words_met GROUP BY ALL)
    JOIN query_table(spread) AS s USING (term_id)
    WHERE f12 * s.n >= f1 * s.units AND (f12 > 1 OR f1 < 10)  -- else no sequence could be chosen
),
words_settled AS (
    SELECT group_id, document_id
    FROM words_met SEMI JOIN (FROM words_scored WHERE place = 1) USING (group_id, term_id)
),
words_elsewhere AS (
    SELECT group_id, term_id, count(*) AS elsewhere
    FROM words_met ANTI JOIN words_settled USING (group_id, document_id)
    GROUP BY ALL
)
SELECT group_id, term_id, f12, f1, f2, n
FROM words_scored LEFT JOIN words_elsewhere USING (group_id, term_id)
QUALIFY place <= 10
    OR f1 < 10 AND place <= 200
    OR 2 * f12 >= f1 AND row_number() OVER (PARTITION BY group_id ORDER BY 2 * f12 < f1, place) <= 60
    OR elsewhere > 0
        AND row_number() OVER (PARTITION BY group_id ORDER BY dice(elsewhere, f1, f2, n) DESC NULLS LAST, term_id) <= 20;
