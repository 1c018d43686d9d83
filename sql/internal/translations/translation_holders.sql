-- One row for each translation unit that holds a query, which `group_id` numbers. `uses` has a row a
-- hit, with its `ids` and its unit's `tokens`. `own` are the terms of the unit's hits.
CREATE OR REPLACE MACRO _internal.translation_holders(uses) AS TABLE
SELECT
    group_id, document_id, any_value(tokens) AS tokens, flatten(list(ids)) AS own,
    count(*) OVER (PARTITION BY group_id) AS f1,
    round(avg(min(len(ids))) OVER (PARTITION BY group_id))::INTEGER AS query_length
FROM query_table(uses)
GROUP BY group_id, document_id;
