-- The `top` rows of each headword's entry. They go by score times the relation's weight. A relation's best
-- row counts double, so that each is shown; after it, prepositions and particles fall off, as they are
-- frequent enough to crowd out all else. A part of speech that is very rare is taken for a tagger's error.
CREATE OR REPLACE MACRO _internal.entry_rows(scored, relations, min_freq, min_docs, top) AS TABLE
WITH passing AS (
    SELECT
        *, row_number() OVER (PARTITION BY word_id, relation_id ORDER BY score DESC, collocate) AS nth
    FROM query_table(scored) JOIN query_table(relations) USING (relation_id)
    WHERE has_form AND f12 >= min_freq
        AND coalesce(docs >= min_docs, pos_docs < 5 OR largest_share <= 0.8)
        -- Some preposition is near most words. In a tiny corpus, no pair can beat chance by much.
        AND information > CASE WHEN is_small THEN least(2, log2(n / pos_lines) / 2) ELSE 0 END
    QUALIFY 40 * pos_lines >= max(pos_lines) OVER (PARTITION BY word_id)
)
FROM passing
QUALIFY row_number() OVER (
    PARTITION BY word_id
    ORDER BY
        score * weight * CASE WHEN nth = 1 THEN 2 WHEN is_small THEN 1 / sqrt(nth) ELSE 1 END DESC,
        relation_id, collocate
) <= top;
