-- The terms' `best` translations that a glossary can take on trust. Most of a term's units must agree,
-- or the score be high; the fewer they are, the more is asked. A unit that is nothing but the term
-- settles it alone. `uses` are those of `translation_holders`. This runs in the translations' language.
CREATE OR REPLACE MACRO _internal.trusted_translations(best, uses) AS TABLE
WITH bare_units AS (
    SELECT u.group_id, document_id, c.tokens
    FROM query_table(uses) AS u JOIN _catalogue AS c USING (document_id)
    WHERE u.tokens = len(u.ids)
)
FROM query_table(best) AS b
WHERE f12 > 2 AND (score >= 0.3 OR 2 * f12 > word_freq)
    OR f12 = 2 AND score >= 0.6
    OR (group_id, document_id, len(term_ids)) IN (FROM bare_units);
