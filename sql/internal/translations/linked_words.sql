-- Adds to `translation_words` what each word translates, as its `sampled_holdings` tell.
-- `partner` is the word of a longer query that has the highest Dice with it, if that is 0.15 or more
-- and they meet in two units.
-- `is_needed` says that it plainly translates a word of the query, and not one like "of".
-- `is_companion` says that it translates a neighbour: most of its units with the query hold a rival,
-- a word that meets it more often than the query does, with a higher Dice than query and partner.
-- A word like "the" meets any other by chance, and so must lead by more.
-- `texts` and `spread` are those of the query's side, and `other_texts` those of the word's.
CREATE OR REPLACE MACRO _internal.linked_words(shortlist, holders, sampled, texts, spread, other_texts) AS TABLE
WITH linked_shares AS (
    SELECT term_id, source_id, count(*) / any_value(drawn) AS share
    FROM (
        SELECT s.term_id, s.drawn, unnest(list_distinct(t.ids)) AS source_id
        FROM (SELECT *, count(*) OVER (PARTITION BY term_id) AS drawn FROM query_table(sampled)) AS s
        JOIN query_table(texts) AS t USING (document_id)
    )
    GROUP BY term_id, source_id
),
linked_own AS (
    SELECT group_id, list_distinct(flatten(list(own))) AS parts
    FROM query_table(holders) WHERE query_length > 1
    GROUP BY group_id
),
linked_scores AS (
    SELECT
        w.group_id, w.term_id, m.source_id, 6 * s.units > w.n AS is_everywhere,
        round(m.share * w.f2) AS meetings, meetings > w.f12 + is_everywhere::INTEGER AS meets_more,
        dice(m.share * w.f2, s.units, w.f2, w.n) AS score, dice(w.f12, w.f1, w.f2, w.n) AS query_score,
        list_contains(o.parts, m.source_id) AS is_own
    FROM query_table(shortlist) AS w
    JOIN linked_shares AS m USING (term_id)
    JOIN query_table(spread) AS s ON s.term_id = m.source_id
    LEFT JOIN linked_own AS o USING (group_id)
    WHERE is_own OR meets_more AND score > query_score
),
linked_partners AS (
    SELECT
        group_id, term_id, max(score) AS own_score, bool_or(score >= 0.4 AND NOT is_everywhere) AS is_needed,
        arg_max(source_id, (score, source_id)) FILTER (score >= 0.15 AND meetings > 1) AS partner
    FROM linked_scores WHERE is_own
    GROUP BY group_id, term_id
),
linked_rivals AS (
    SELECT group_id, term_id, source_id
    FROM linked_scores LEFT JOIN linked_partners USING (group_id, term_id)
    WHERE meets_more AND score > greatest(query_score, own_score) * (1 + is_everywhere::INTEGER / 10)
),
linked_neighbours AS (
    SELECT group_id, document_id, source_id
    FROM (
        SELECT group_id, document_id, own, unnest(ids) AS source_id
        FROM query_table(holders) JOIN query_table(texts) USING (document_id)
    )
    SEMI JOIN linked_rivals USING (group_id, source_id)
    WHERE NOT list_contains(own, source_id)
),
linked_taken AS (
    SELECT group_id, term_id, count(DISTINCT document_id) AS taken
    FROM linked_neighbours
    JOIN linked_rivals USING (group_id, source_id)
    SEMI JOIN (SELECT document_id, unnest(ids) AS term_id FROM query_table(other_texts)) USING (document_id, term_id)
    GROUP BY ALL
)
SELECT w.*, p.partner, coalesce(p.is_needed, false) AS is_needed, 2 * coalesce(t.taken, 0) > w.f12 AS is_companion
FROM query_table(shortlist) AS w
LEFT JOIN linked_taken AS t USING (group_id, term_id)
LEFT JOIN linked_partners AS p USING (group_id, term_id);
