-- The rows of `term_tokens`, each with its `kind`: a letter of those in `term_shapes`, or else a dot.
-- Tags that name no noun are of an unknown set, and count as none.
CREATE OR REPLACE MACRO _internal.term_kinds(written, described) AS TABLE
SELECT
    t.* REPLACE (CASE WHEN t.lemma = t.word THEN w.singular ELSE t.lemma END AS lemma),
    w.is_determiner, w.general_rate > 1000 AND length(t.word) > 1 AS is_everyday,
    CASE
        WHEN w.is_link THEN 'L'
        WHEN w.is_article THEN 'D'
        WHEN NOT w.is_content OR t.continues_address THEN '.'
        WHEN t.tag_id IS NULL OR NOT EXISTS (FROM _internal.term_tags() WHERE kind = 'N') THEN 'W'
        WHEN g.kind = 'V' THEN CASE WHEN w.may_be_participle THEN 'P' ELSE '.' END
        WHEN t.closing > t.opening THEN coalesce(g.kind, 'A')  -- "built-in", "start-up"
        ELSE coalesce(g.kind, '.')
    END AS kind
FROM query_table(written) AS t
JOIN query_table(described) AS w USING (word)
LEFT JOIN _internal.term_tags() AS g USING (tag_id);
