-- For each term, the translation among its `best` that a glossary can take on trust, if there is one.
-- Most of a term's units must agree, or the score be high; the fewer they are, the more is asked. One
-- unit is enough if it is nothing but the term, or if it has a known translation of each of the term's
-- words, side by side. `uses` are those of `translation_holders`. This runs in the translations' language.
CREATE OR REPLACE MACRO _internal.trusted_translations(best, uses) AS TABLE
WITH bare_units AS (
    SELECT u.group_id, document_id, c.tokens
    FROM query_table(uses) AS u JOIN _catalogue AS c USING (document_id)
    WHERE u.tokens = len(u.ids)
),
term_lengths AS (SELECT group_id, min(len(ids)) AS term_length FROM query_table(uses) GROUP BY group_id),
judged AS (  -- one word for several may be a compound, but is more often a piece
    SELECT *, len(term_ids) = 1 AND term_length > 1 AS is_short
    FROM query_table(best) JOIN term_lengths USING (group_id)
)
FROM judged
WHERE CASE
        WHEN is_whole AND term_length > 1 THEN true
        WHEN f12 = 1 OR f12 = 2 AND fit < 0.7 THEN false
        WHEN is_short THEN score >= 0.7 OR score >= 0.5 AND f12 >= 5
        WHEN f12 = 2 THEN score >= 0.5
        ELSE score >= 0.3 OR 2 * f12 > word_freq
    END
    OR (group_id, document_id, len(term_ids)) IN (FROM bare_units)
QUALIFY row_number() OVER (PARTITION BY group_id ORDER BY score * fit DESC, term_ids) = 1;
