-- `unit_margins` with n, the number of units.
CREATE OR REPLACE MACRO _internal.unit_marginals(members, totals) AS TABLE
SELECT *, (SELECT sum(t.n)::BIGINT FROM query_table(totals) AS t) AS n FROM _internal.unit_margins(members);
