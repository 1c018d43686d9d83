-- A query's translations among `translation_candidates`, which have `f2` and `n` by now. Each unit
-- votes for the strongest that it holds, and those are chosen that win most of their own units. The
-- units that hold none of these then vote again. Strength is Dice times `fit`, and in a tie the length.
-- Only a `known` word can be told not to belong. So a candidate that adds none to a part with equal
-- counts has that part's `fit`, and beats it. `is_whole` says that it has no fault of its own.
-- `document_id` is the example, and `place` the order.
CREATE OR REPLACE MACRO _internal.chosen_translations(candidates, holders) AS TABLE
WITH chosen_scored AS (
    SELECT *, len(held_in) AS f12, dice(f12, f1, f2, n) AS score, ',' || array_to_string(ids, ',') || ',' AS wording
    FROM query_table(candidates)
    WHERE score >= 0.2 OR f12 > 1 AND z_score(f12, f1, f2, n) >= 6
),
chosen_fits AS (
    SELECT group_id, whole.wording, max(part.fit) AS best_fit
    FROM chosen_scored AS whole JOIN chosen_scored AS part USING (group_id, f12, f2, known)
    WHERE contains(whole.wording, part.wording)
    GROUP BY ALL
),
chosen_ranked AS (
    SELECT
        group_id, ids, held_in, f12, f1, f2, n, score, best_fit, fit >= 1 AS is_whole,
        row_number() OVER (ORDER BY group_id, score * best_fit DESC, len(ids) DESC, ids) AS strength
    FROM chosen_scored JOIN chosen_fits USING (group_id, wording)
),
chosen_held AS (SELECT group_id, strength, f12, unnest(held_in) AS document_id FROM chosen_ranked),
chosen_first AS (FROM _internal.unit_votes('chosen_held')),
chosen_settled AS (SELECT group_id, document_id FROM chosen_held SEMI JOIN chosen_first USING (strength)),
chosen_open AS (
    FROM chosen_held ANTI JOIN chosen_settled USING (group_id, document_id)
    QUALIFY 2 * count(*) OVER (PARTITION BY strength) > f12
),
chosen_examples AS (
    SELECT strength, arg_min(document_id, (abs(h.tokens - h.query_length - 9)::BIGINT << 32) + document_id) AS document_id
    FROM (FROM chosen_first UNION ALL FROM _internal.unit_votes('chosen_open'))
    JOIN query_table(holders) AS h USING (group_id, document_id)
    GROUP BY strength
)
SELECT
    group_id, ids, f12, f1, f2, n, score, best_fit AS fit, is_whole, document_id,
    row_number() OVER (PARTITION BY group_id ORDER BY score DESC, strength) AS place
FROM chosen_ranked JOIN chosen_examples USING (strength);
