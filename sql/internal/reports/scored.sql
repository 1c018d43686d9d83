-- A contingency relation as users see it, with a column for every closed-form measure.
CREATE OR REPLACE MACRO _internal.scored(tables) AS TABLE
SELECT
    COLUMNS(lambda name: name NOT IN ('word_id', 'collocate_id', 'p', 'in_window'))
    /* a column for each file in measures/ */
FROM query_table(tables);
