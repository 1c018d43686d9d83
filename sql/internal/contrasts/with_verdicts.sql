-- Rows with a part and an item get the test's `p` and `reach`. One that was not tried has p = 1.
CREATE OR REPLACE MACRO _internal.with_verdicts(listed, verdicts) AS TABLE
SELECT l.*, coalesce(v.p, 1) AS p, v.reach
FROM query_table(listed) AS l LEFT JOIN query_table(verdicts) AS v USING (part, item);
