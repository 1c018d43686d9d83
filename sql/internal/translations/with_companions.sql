-- Adds `is_companion` to `translation_words`: the word translates a neighbour of the query. That is so
-- if most of their common units hold a rival, a word that meets it more often than the query does, and
-- has a higher Dice with it. Rivals are counted in the word's `sampled_holdings`. `texts` and `spread`
-- are those of the query's side, and `other_texts` those of the word's.
CREATE OR REPLACE MACRO _internal.with_companions(shortlist, holders, sampled, texts, spread, other_texts) AS TABLE
WITH rivals_met AS (
    SELECT term_id, rival_id, count(*) / any_value(drawn) AS share
    FROM (
        SELECT s.term_id, s.drawn, unnest(list_distinct(t.ids)) AS rival_id
        FROM (SELECT *, count(*) OVER (PARTITION BY term_id) AS drawn FROM query_table(sampled)) AS s
        JOIN query_table(texts) AS t USING (document_id)
    )
    GROUP BY term_id, rival_id
    HAVING count(*) > 1
),
rivals_listed AS (
    SELECT w.group_id, w.term_id, list(m.rival_id) AS rivals
    FROM query_table(shortlist) AS w
    JOIN rivals_met AS m USING (term_id)
    JOIN query_table(spread) AS s ON s.term_id = m.rival_id
    WHERE round(m.share * w.f2) > w.f12
        AND dice(m.share * w.f2, s.units, w.f2, w.n) > 1.2 * dice(w.f12, w.f1, w.f2, w.n)
    GROUP BY ALL
),
rivals_present AS (
    SELECT group_id, r.term_id, count(*) AS taken
    FROM query_table(holders) AS h
    JOIN query_table(other_texts) AS o USING (document_id)
    JOIN query_table(texts) AS t USING (document_id)
    JOIN rivals_listed AS r USING (group_id)
    WHERE CASE WHEN list_contains(o.ids, r.term_id) THEN
        len(list_filter(r.rivals, lambda id: list_contains(t.ids, id) AND NOT list_contains(h.own, id))) > 0
    END
    GROUP BY ALL
)
SELECT w.*, 2 * coalesce(p.taken, 0) > w.f12 AS is_companion
FROM query_table(shortlist) AS w LEFT JOIN rivals_present AS p USING (group_id, term_id);
