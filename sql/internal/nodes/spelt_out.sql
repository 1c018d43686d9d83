-- One row for each list of term `ids` in a relation, with its terms as one text.
CREATE OR REPLACE MACRO _internal.spelt_out(lists) AS TABLE
WITH list_parts AS (
    SELECT ids, unnest(ids) AS term_id, generate_subscripts(ids, 1) AS place
    FROM (SELECT DISTINCT ids FROM query_table(lists))
)
SELECT p.ids, string_agg(t.term, ' ' ORDER BY p.place) AS term
FROM list_parts AS p JOIN _terms AS t USING (term_id)
GROUP BY p.ids;
