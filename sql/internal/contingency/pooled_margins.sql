-- The margins of pools of terms, each as if it were one word. `members` has pool, term_id and the
-- pool's label.
CREATE OR REPLACE MACRO _internal.pooled_margins(margins, members, alpha) AS TABLE
SELECT
    o.pool AS term_id, any_value(o.label) AS term, sum(m.freq)::BIGINT AS freq,
    cast_to_type(sum(m.f1), any_value(m.f1)) AS f1,
    cast_to_type(sum(m.f2), any_value(m.f2)) AS f2,
    any_value(m.n) AS n,
    pow(sum(m.f2), alpha) / any_value(m.raised) AS p,
    sum(m.own_rows) AS own_rows, sum(m.own_columns) AS own_columns
FROM query_table(margins) AS m JOIN query_table(members) AS o USING (term_id)
GROUP BY o.pool;
