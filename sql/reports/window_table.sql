-- Scored rows for the pair counts in `counted`, against a window's margins. `refused` is from
-- `bad_arguments`.
CREATE OR REPLACE MACRO window_table(counted, margins, convention, slots, alpha, refused) AS TABLE
WITH table_marginals AS (FROM conventional_margins(margins, convention := convention, slots := slots)),
table_with_p AS (FROM with_probability('table_marginals', alpha)),
table_named AS (FROM named_margins('table_with_p')),
table_cells AS (
    SELECT
        refusal AS word, refusal AS collocate, refusal AS f12, refusal AS f1, refusal AS f2, refusal AS n,
        refusal AS expected, refusal AS word_freq, refusal AS collocate_freq, refusal AS p, true AS in_window
    FROM query_table(refused)
    UNION ALL BY NAME
    FROM contingency(counted, 'table_named', 'table_named')
)
FROM scored('table_cells');
