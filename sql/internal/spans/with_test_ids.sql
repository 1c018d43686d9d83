-- Units in groups get `test_id`, which is the same for those that a test takes as one: they have one
-- `owner`, such as a speaker, or else lie in one document. An owner counts apart in each group, and so
-- does each `stretch`.
CREATE OR REPLACE MACRO _internal.with_test_ids(groups) AS TABLE
SELECT *, dense_rank() OVER (
    ORDER BY owner, CASE WHEN owner IS NULL THEN document_id END, stretch, its_groups
)::INTEGER AS test_id
FROM (SELECT *, list(group_id ORDER BY group_id) OVER (PARTITION BY unit_id) AS its_groups FROM query_table(groups));
