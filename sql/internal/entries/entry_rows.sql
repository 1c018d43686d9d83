-- The `top` rows of each headword's entry. They go by score, times the relation's weight, and less for
-- each better row of the relation, so that no relation crowds out the others.
CREATE OR REPLACE MACRO _internal.entry_rows(scored, relations, min_freq, min_docs, top) AS TABLE
WITH passing AS (
    SELECT
        *, row_number() OVER (PARTITION BY word_id, relation_id ORDER BY score DESC, collocate) AS nth
    FROM query_table(scored) JOIN query_table(relations) USING (relation_id)
    WHERE f12 >= min_freq AND docs >= coalesce(min_docs, CASE WHEN pos_docs < 5 THEN 1 ELSE 2 END)
        AND information > CASE WHEN is_small THEN 1.5 ELSE 0 END
)
FROM passing
QUALIFY row_number() OVER (
    PARTITION BY word_id ORDER BY score * weight / pow(nth, 0.25) DESC, relation_id, collocate
) <= top;
