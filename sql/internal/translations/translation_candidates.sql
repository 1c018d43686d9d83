-- The sequences of up to `most_words` that may translate a query: each of `with_companions` that is
-- no companion, and what stands around it in over a fifth of their units. `held_in` lists the query's
-- units that hold one. `loose` counts the ends at which it has one of the `small` words, or a companion.
CREATE OR REPLACE MACRO _internal.translation_candidates(shortlist, holders, texts, small, most_words) AS TABLE
WITH candidates_heads AS (
    SELECT group_id, document_id, w.term_id, w.f12, w.f1, t.query_length, t.ids, t.place
    FROM (
        SELECT group_id, document_id, query_length, ids, unnest(ids) AS term_id, generate_subscripts(ids, 1) AS place
        FROM query_table(holders) JOIN query_table(texts) USING (document_id)
    ) AS t
    JOIN query_table(shortlist) AS w USING (group_id, term_id)
    WHERE NOT w.is_companion
),
candidates_shapes AS (
    SELECT b.before, a.after FROM range(8) AS b(before), range(8) AS a(after) WHERE b.before + a.after < most_words
),
candidates_counted AS (
    SELECT
        group_id, f1, query_length, term_id, f12,
        ids[place - before : place + after] AS found, list_distinct(list(document_id)) AS held_in
    FROM candidates_heads, candidates_shapes
    WHERE place > before AND place + after <= len(ids)
    GROUP BY ALL
),
candidates_kept AS (
    SELECT DISTINCT ON (group_id, found) group_id, found AS ids, f1, query_length, held_in
    FROM candidates_counted
    WHERE 5 * len(held_in) > f12 AND len(held_in) >= least(f12, 2)
),
candidates_loose AS (
    SELECT group_id, list(term_id) FILTER (is_companion) AS companions FROM query_table(shortlist) GROUP BY group_id
)
SELECT
    group_id, ids, f1, query_length, held_in,
    len(list_filter(
        [ids[1], ids[2:][-1]],
        lambda id: list_contains(companions, id) OR list_contains(small_ids, id)
    )) AS loose
FROM candidates_kept JOIN candidates_loose USING (group_id),
    (SELECT list(term_id) AS small_ids FROM query_table(small));
