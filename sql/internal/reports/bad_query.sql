-- No rows, as from `bad_arguments`; but an error that names what a stored macro cannot search for.
-- `found` is from `query_words`. What is a token of the corpus, like and/or, is never refused.
CREATE OR REPLACE MACRO _internal.bad_query(written, found, layer_name) AS TABLE
WITH query_syntax AS (
    SELECT regexp_replace(written, '(?s)\\.', 'x', 'g') AS unescaped
),
query_problems AS (
    SELECT CASE
        WHEN regexp_matches(written, '\[\s*\]|\[.*=.*\]|^\s*".+"|</?s>') THEN 'CQL'
        WHEN regexp_matches(unescaped, '/.') THEN 'a tag (\/ is the slash itself)'
        WHEN regexp_matches(unescaped, '.(\?|\{\d+(,\d*)?\})$') THEN 'a repeat (\? is the question mark itself)'
        WHEN regexp_matches(unescaped, '\s') AND NOT _internal.is_merged(layer_name) THEN 'a phrase as a node'
    END AS feature
    FROM (
        SELECT regexp_replace(alternative, '(?s)\\.', 'x', 'g') AS unescaped
        FROM query_table(found) WHERE term_id IS NULL
    )
),
query_messages AS (
    SELECT 'In SQL a query takes words, | and *, but not ' || feature
        || '. The command line and Python take any query' AS problem
    FROM query_problems WHERE feature IS NOT NULL
    UNION ALL
    SELECT 'A word is missing beside |; \| is the character itself'
    FROM query_syntax WHERE regexp_matches(unescaped, '\|\||(^|\s)\|\S|\S\|(\s|$)')
    UNION ALL
    SELECT 'Nothing follows the backslash; \\ is one' FROM query_syntax WHERE regexp_matches(unescaped, '\S\\$')
)
SELECT error(problem)::INTEGER AS refusal FROM query_messages WHERE error(problem);
