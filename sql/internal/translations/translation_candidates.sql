-- The sequences of up to `most_words` that may translate a query: each of `linked_words` that is no
-- companion, and what stands around it, as one phrase, in over a fifth of their units. `held_in` lists
-- the query's units that hold one. One long unit cannot tell which of its rare words is meant, so there
-- a word must have a partner, or a twin in `same_spellings`. `fit` is 1 for a whole translation, and less
-- for each fault. `known` counts its words that have ten units more than the query, by `unit_spread`.
CREATE OR REPLACE MACRO _internal.translation_candidates(
    shortlist, spellings, holders, texts, spread, small, most_words
) AS TABLE
WITH candidates_heads AS (
    SELECT group_id, document_id, term_id, w.f12, w.f1, t.query_length, t.ids, t.opens, t.place
    FROM (
        SELECT
            group_id, document_id, query_length, ids, opens,
            unnest(ids) AS term_id, generate_subscripts(ids, 1) AS place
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
        group_id, f1, query_length, term_id, f12, ids[place - before : place + after] AS found,
        list_distinct(list(document_id)) AS held_in, min(len(ids)) > 12 AS is_in_long_units,
        avg(list_contains(opens[place - before + 1 : place + after], true)::INTEGER) AS broken
    FROM candidates_heads, candidates_shapes
    WHERE place > before AND place + after <= len(ids)
    GROUP BY ALL
),
candidates_kept AS (
    SELECT DISTINCT ON (group_id, found) group_id, found AS ids, f1, query_length, held_in, is_in_long_units
    FROM candidates_counted
    WHERE 5 * len(held_in) > f12 AND len(held_in) >= least(f12, 2) AND broken <= 0.5
),
candidates_words AS (
    SELECT group_id, ids, f1, unnest(ids) AS term_id, generate_subscripts(ids, 1) IN (1, len(ids)) AS is_end
    FROM candidates_kept
),
candidates_faults AS (
    SELECT
        group_id, ids,
        count(*) FILTER (is_small AND is_end) AS dangling,
        count(*) FILTER (NOT is_small AND is_companion) AS companions,
        count(*) FILTER (NOT is_small AND partner IS NULL) AS strangers,
        count(DISTINCT partner) FILTER (NOT is_small AND NOT is_companion) AS covered,
        count(twin) > 0 AS has_twin,
        count(*) FILTER (units >= f1 + 10) AS known
    FROM (
        SELECT
            group_id, ids, c.f1, is_end, units, is_companion, twin, coalesce(twin, w.partner) AS partner,
            s.term_id IS NOT NULL AND is_needed IS NOT true AS is_small
        FROM candidates_words AS c
        JOIN query_table(spread) USING (term_id)
        LEFT JOIN query_table(shortlist) AS w USING (group_id, term_id)
        LEFT JOIN query_table(spellings) USING (group_id, term_id)
        LEFT JOIN query_table(small) AS s USING (term_id)
    )
    GROUP BY group_id, ids
)
SELECT
    group_id, ids, f1, held_in, known,
    0.5 ** companions * CASE WHEN query_length > 1 AND len(ids) <= query_length THEN 0.8 ELSE 0.5 END ** dangling
        * CASE
            WHEN query_length = 1 THEN CASE WHEN has_twin THEN 1.2 ELSE 1 END
            ELSE 0.9 ** strangers * 0.7 ** greatest(query_length - covered, 0)
        END AS fit
FROM candidates_kept JOIN candidates_faults USING (group_id, ids)
WHERE len(held_in) > 1 OR NOT is_in_long_units OR covered > 0;
