-- Rows with a group and an item get the test's `p` and `reach`. One that was not tried has p = 1,
-- unless there was no test.
CREATE OR REPLACE MACRO _internal.with_verdicts(listed, verdicts, is_tested) AS TABLE
SELECT l.*, CASE WHEN is_tested THEN coalesce(v.p, 1) END AS p, v.reach
FROM query_table(listed) AS l LEFT JOIN query_table(verdicts) AS v USING (group_id, item);
