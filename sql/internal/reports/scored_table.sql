-- Scored rows for the pair counts in `counted`, against named margins. `refused` is from
-- `bad_arguments`.
CREATE OR REPLACE MACRO _internal.scored_table(counted, row_margins, column_margins, refused, is_window) AS TABLE
WITH table_cells AS (
    SELECT
        refusal AS word, refusal AS collocate, refusal AS f12, refusal AS f1, refusal AS f2, refusal AS n,
        refusal AS expected, refusal AS word_freq, refusal AS collocate_freq, refusal AS p, true AS in_window
    FROM query_table(refused)
    UNION ALL BY NAME
    FROM _internal.contingency(counted, row_margins, column_margins, is_window := is_window)
)
FROM _internal.scored('table_cells');
