-- The rows of one table in all the languages, each with its `schema`. query_table() would take
-- main.x for the x of the language in use.
CREATE OR REPLACE MACRO _internal.in_each_language(table_name) AS TABLE
SELECT 'main' AS schema, * FROM query('FROM main.' || table_name)
/* the same for each further language */;
